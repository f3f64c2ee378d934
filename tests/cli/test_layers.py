"""The check of the layers passes on the project, and names each kind of violation."""
import shutil
import subprocess
import sys

from support import ROOT, CliTest


class LayersTest(CliTest):
    def check(self, root):
        done = subprocess.run([sys.executable, ROOT / ".ci" / "layers.py", root], capture_output=True, text=True)
        return done.returncode, done.stderr.splitlines()

    def test_the_project_keeps_to_its_layers(self):
        self.assertEqual(self.check(ROOT), (0, []))

    def test_each_violation_is_named(self):
        for part in ("src", "docs"):
            shutil.copytree(ROOT / part, self.folder / part)
        self.write("src/cli/x.cpp", "void f() { api::detail::misuse(); }\n")
        self.write("src/codemod/syntax/x.cpp", '#include "codemod/job/job.hpp"\n')
        self.write("src/extra/x.cpp", "")
        self.write("src/term/x.cpp", '#include <unistd.h>\n#include "ir/ir.hpp"\nnamespace pleach {\n')
        self.write("src/trs/x.cpp", '#include "engines/vm/interpreter.hpp"\n')
        self.assertEqual(self.check(self.folder), (1, [
            "docs/architecture.md: `src/extra` is not in its table",
            "src/cli/x.cpp:1: a command may not use `api::detail`; call a public job",
            "src/codemod/syntax/x.cpp:1: `syntax` may not include `job`, which comes after it",
            "src/term/x.cpp:1: only `platform` may include <unistd.h>",
            "src/term/x.cpp:2: `term` may not include `ir`, which comes after it",
            "src/term/x.cpp:3: the namespace `pleach` is for public names; use `pleach::internal`",
            "src/trs/x.cpp:1: a front end may not include an engine",
        ]))
