"""pleach as other projects get it: installed, packaged, and through FetchContent."""
import ctypes
import os
import re
import shutil
import tarfile
import unittest
from unittest import mock

from support import PEANO, PLEACH, ROOT, SANITIZED, CliTest

BUILD = PLEACH.parent
HEADERS_ALONE = """
#include <cstdio>
#include <pleach/strategy.hpp>
int main() {
  const auto twice = pleach::rule([](const int& n) { return 2 * n; });
  std::puts(pleach::show(pleach::rewrite(pleach::all(twice), std::vector{1, 2})).c_str());
}
"""
PLUGIN = """
#include <pleach/pleach.hpp>
static_assert(sizeof(pleach::TestJob) > 0 && sizeof(pleach::WatchOptions) > 0);
extern "C" int incremented(int n, int is_native) {
  const auto program = pleach::Program::from_text("m.str", "module m imports strategolib strategies main = inc");
  const pleach::Context context(program, {.engine = is_native ? pleach::Engine::native : pleach::Engine::vm});
  return static_cast<int>(context.run("main", context.integer(n))->integer().value());
}
"""
SEARCH = """
#include <pleach/pleach.hpp>
extern "C" int matches(const char* path) {
  pleach::SearchJob job;
  job.pattern = "len($x)";
  job.files.paths = {path};
  job.on_output = [](std::string_view) {};
  return static_cast<int>(perform(job).matches);
}
"""
HAS_CODEMOD = os.environ.get("PLEACH_CODE", "1") == "1"


@unittest.skipIf(SANITIZED, "a consumer is built without the sanitizers")
class PackageTest(CliTest):
    def call(self, program, *arguments):
        return self.finish(self.start(*arguments, program=program))[0]

    def build(self, project, *flags):
        self.call("cmake", "-S", project, "-B", f"{project}/build", "-G", "Ninja", *flags)
        self.call("cmake", "--build", f"{project}/build")

    def test_the_installed_package_works_wherever_it_is_moved(self):
        self.call("cmake", "--install", BUILD, "--prefix", "first")
        home = (self.folder / "first").rename(self.folder / "moved here")
        for file in (home / "lib" / "cmake").rglob("*.cmake"):
            # Only where a path starts, since a clone at /pleach is also the end of bin/pleach.
            self.assertNotRegex(file.read_text(), rf"(?<![\w}}])(-[a-zA-Z]+)?{re.escape(str(ROOT))}")
        pleach = home / "bin" / "pleach"
        self.assertNotIn(bytes(BUILD), pleach.read_bytes())
        self.assertEqual(self.call(pleach, "reduce", PEANO, "-e", "plus(s(z),z)", "--engine", "native"), "s(z)\n")
        self.call(pleach, "compile", PEANO, "-o", "peano")
        self.assertEqual(self.call(self.folder / "peano", "-e", "plus(s(z),z)"), "s(z)\n")

        shutil.copytree(ROOT / "examples" / "engine", self.folder / "user")
        self.write("user/least.cpp", '#include "minimum.hpp"\nint main() {}\n')
        manual = (ROOT / "docs" / "engine.md").read_text()
        examples = re.findall(r"^```cpp\n(.*?)^```\n.*?^```text\n(.*?)^```", manual, re.M | re.S)
        self.assertEqual(len(examples), 2)
        examples = examples[:2 if HAS_CODEMOD else 1]
        self.write("user/plugin.cpp", PLUGIN)
        with (self.folder / "user" / "CMakeLists.txt").open("a") as file:
            file.write("add_library(plugin MODULE plugin.cpp)\ntarget_link_libraries(plugin PRIVATE pleach::pleach)\n")
            file.write(f'add_executable(least least.cpp)\npleach_ag(least "{ROOT}/examples/ag/minimum.ag")\n')
            for number, (code, _) in enumerate(examples):
                self.write(f"user/manual{number}.cpp", code)
                file.write(f"add_executable(manual{number} manual{number}.cpp)\n")
                file.write(f"target_link_libraries(manual{number} PRIVATE pleach::{('pleach', 'codemod')[number]})\n")
            if HAS_CODEMOD:
                self.write("user/search.cpp", SEARCH)
                file.write("target_sources(plugin PRIVATE search.cpp)\n")
                file.write("target_link_libraries(plugin PRIVATE pleach::codemod)\n")
        self.build("user", f"-DCMAKE_PREFIX_PATH={home}")
        self.assertEqual(self.call(self.folder / "user/build/engine-example"), 'Add(Var("y"), Num(42))\n')
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        for number, (_, printed) in enumerate(examples):
            self.assertEqual(self.call(self.folder / f"user/build/manual{number}"), printed)
        plugin = ctypes.CDLL(str(self.folder / "user/build/libplugin.so"))
        with mock.patch.dict(os.environ, self.env):
            self.assertEqual([plugin.incremented(41, is_native) for is_native in (False, True)], [42, 42])
            if HAS_CODEMOD:
                self.assertEqual(plugin.matches(bytes(self.write("a.py", "len(a) + len(b)\n"))), 2)

    def test_fetch_content_needs_no_other_package_for_the_headers(self):
        for part in ("include", "cmake", "src", "lib"):
            shutil.copytree(ROOT / part, self.folder / "origin" / part)
        shutil.copy(ROOT / "CMakeLists.txt", self.folder / "origin")
        for command in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "All")):
            self.call("git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@invalid", *command)
        self.write("user/main.cpp", HEADERS_ALONE)
        self.write("user/CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.25)
            project(user LANGUAGES CXX)
            include(FetchContent)
            FetchContent_Declare(pleach GIT_REPOSITORY "file://{self.folder}/origin" GIT_TAG main)
            FetchContent_MakeAvailable(pleach)
            add_executable(user main.cpp)
            target_link_libraries(user PRIVATE pleach::strategy)
            if(NOT CMAKE_DISABLE_FIND_PACKAGE_fmt AND NOT TARGET pleach::pleach)
              message(FATAL_ERROR "no engine")
            endif()
        """)
        self.build("user", *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("fmt", "Boost", "CLI11")))
        self.assertEqual(self.call(self.folder / "user/build/user"), "[2, 4]\n")
        self.call("cmake", "-S", "user", "-B", "with-engine", "-G", "Ninja")

    def test_cpack_makes_a_deb_and_a_tarball(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "packages")
        packages = self.folder / "packages"
        contents = self.call("dpkg-deb", "--contents", *packages.glob("pleach_*.deb"))
        for path in ("bin/pleach", "share/man/man1/pleach.1", "share/bash-completion/completions/pleach.bash"):
            self.assertIn(f"./usr/{path}\n", contents)
        self.assertRegex(self.call("dpkg-deb", "--field", *packages.glob("pleach_*.deb"), "Depends"), r"libc6 \(>= 2")
        with tarfile.open(*packages.glob("pleach-*.tar.gz")) as tarball:
            self.assertTrue(any(name.endswith("/lib/libpleach-runtime.a") for name in tarball.getnames()))
