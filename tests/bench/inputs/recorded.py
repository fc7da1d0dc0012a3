"""Real programs under their own runtime's profiler."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .common import function_name, save

PARSE_AND_DUMP = """import ast, json, sys
for _ in range(int(sys.argv[1]) // 20):
    ast.dump(ast.parse(open(json.decoder.__file__).read()))
"""

RENDER_DOCS = """require "rdoc"; require "set"; require "stackprof"
text = File.read($LOADED_FEATURES.grep(/\\/set.rb$/).first).gsub(/^ *# ?/, "")
ends = Time.now + ARGV[1].to_i / 1000.0
StackProf.run(mode: :wall, raw: true, interval: 100, out: ARGV[0]) do
  RDoc::Markup::ToHtml.new(RDoc::Options.new).convert(text) while Time.now < ends
end
"""


def with_extension(path: Path, extension: str) -> Path:
    """The peers go by a file's name. `path` becomes a link to the file."""
    named = path.with_name(path.name + extension)
    path.unlink(missing_ok=True)
    path.symlink_to(named.name)
    return named


def write_jfr(path: Path, size: int) -> list[str]:
    """Records javac, and repeats that chunk for about `size` bytes."""
    methods = (f"    static int {function_name(n)}(List<String> all) "
               f"{{ return all.stream().mapToInt(s -> s.length() + {n}).sum(); }}\n" for n in range(3000))
    with tempfile.TemporaryDirectory() as folder:
        source = save(Path(folder, "Big.java"), "import java.util.List;\nclass Big {\n", methods, "}\n")
        recording = f"-J-XX:StartFlightRecording=settings=profile,filename={folder}/chunk.jfr"
        subprocess.run(["javac", recording, *source], check=True, stdout=subprocess.DEVNULL)
        chunk = Path(folder, "chunk.jfr").read_bytes()
    named = with_extension(path, ".jfr")
    named.write_bytes(chunk * max(1, size // len(chunk)))
    return [str(named)]


def write_heaptrack(path: Path, size: int) -> list[str]:
    """Records about `size` thousands of allocations by Python."""
    subprocess.run(["heaptrack", "-o", path, sys.executable, "-c", PARSE_AND_DUMP, str(size)], check=True,
                   env={**os.environ, "PYTHONMALLOC": "malloc", "DISPLAY": ""}, capture_output=True)
    return [str(with_extension(path, ".zst"))]


def write_stackprof(path: Path, size: int) -> list[str]:
    """Records RDoc for `size` milliseconds."""
    subprocess.run(["ruby", "-e", RENDER_DOCS, path, str(size)], check=True)
    return [str(path)]
