"""Builds the judges that need a compiler. Each language's function returns the command that runs its judge."""

import shutil
import subprocess
from pathlib import Path

from judge import BUILD, JUDGES, is_stale


def build(product: Path, source: Path, *command: object) -> str:
    if is_stale(product, source):
        BUILD.mkdir(parents=True, exist_ok=True)
        subprocess.run([str(word) for word in command], check=True)
    return str(product)


def java(name: str = "JavaJudge") -> list[str]:
    packages = "api", "parser", "tree", "util"
    exports = [f"--add-exports=jdk.compiler/com.sun.tools.javac.{each}=ALL-UNNAMED" for each in packages]
    source = JUDGES / f"{name}.java"
    build(BUILD / f"{name}.class", source, "javac", *exports, "-d", BUILD, source)
    return ["java", *exports, "-Xss64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", str(BUILD), name]


def go(name: str = "golang") -> list[str]:
    product, source = BUILD / name, JUDGES / f"{name}.go"
    return [build(product, source, "go", "build", "-o", product, source)]


def rust() -> list[str]:
    return [build(BUILD / "rust", JUDGES / "rust.rs", JUDGES / "build-rust", BUILD)]


def clang(*flags: str) -> list[str]:
    """Builds the judge of C and C++. It passes `flags` to the compiler."""
    product, source = BUILD / "clang", JUDGES / "clang.cpp"
    llvm = Path(shutil.which("clang") or "clang").resolve().parents[1]
    options = ["-std=c++17", "-fno-rtti", f"-isystem{llvm}/include", f'-DCLANG="{llvm}/bin/clang"', f"-L{llvm}/lib"]
    return [build(product, source, "clang++", *options, source, "-o", product, "-lclang-cpp", "-lLLVM"), *flags]
