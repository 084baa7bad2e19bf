"""Prints each place where the source tree that it is given breaks a rule."""

import graphlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the bottom. A part may include itself and the parts of earlier rows. A
# file belongs to the longest name that its path starts with.
LAYERS = [
    ["openmp/abi/", "LLVM.h"],
    ["kmpc/"],
    ["support/"],
    ["fuse/", "workarounds/", "lanes/", "host/", "link/"],
    ["Passes.def"],
    ["Plugin.cpp"],
]
FUSE_LAYERS = [
    ["fuse/model/"],
    ["fuse/prove/"],
    ["fuse/recognise/", "fuse/prepare/", "fuse/items/", "fuse/loops/"],
    ["fuse/launch/"],
    ["fuse/"],
]
# The first may include the second, although they share a row.
SIDEWAYS = [("link/", "workarounds/")]

# By each file's path in the tree, without a leading llvm-pass/.
Sources = dict[str, str]
Includes = dict[str, list[str]]


def read_sources(root: Path) -> Sources:
    return {
        str(path.relative_to(root)).removeprefix("llvm-pass/"): path.read_text("utf-8")
        for folder in ("llvm-pass", "openmp/abi")
        for path in sorted((root / folder).rglob("*"))
        if path.suffix in (".h", ".cpp", ".def")
    }


def find_includes(name: str, sources: Sources) -> Iterator[str]:
    for written in re.findall(r'(?m)^#\s*include ["<](.+?)[">]', sources[name]):
        folders = (os.path.dirname(name), "", "openmp/abi")
        paths = (os.path.normpath(os.path.join(f, written)) for f in folders)
        if found := next((path for path in paths if path in sources), None):
            yield found


def check_layers(includes: Includes, layers: list[list[str]]) -> Iterator[str]:
    """Looks only at the includes between files that the layers cover."""
    height = {part: row for row, parts in enumerate(layers) for part in parts}
    part_of = {
        name: max(parts, key=len)
        for name in includes
        if (parts := [part for part in height if name.startswith(part)])
    }
    for name, own in part_of.items():
        for header in includes[name]:
            other = part_of.get(header, own)
            is_allowed = other == own or (own, other) in SIDEWAYS
            if not is_allowed and height[other] >= height[own]:
                yield f"{name} includes {header}, but {other} is not below {own}"


def check_coverage(sources: Sources) -> Iterator[str]:
    parts = tuple(part for row in LAYERS for part in row)
    fuse_parts = [part for row in FUSE_LAYERS for part in row]
    for name in sources:
        folder = os.path.dirname(name) + "/"
        if not name.startswith(parts) or (
            name.startswith("fuse/") and folder not in fuse_parts
        ):
            yield f"{name} is in no layer"


def check_circles(includes: Includes) -> Iterator[str]:
    def unit(name: str) -> str:
        return re.sub(r"\.(h|cpp)$", "", name)

    graph: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for name, headers in includes.items():
        graph.add(unit(name), *sorted(set(map(unit, headers)) - {unit(name)}))
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        yield "a circle: " + " includes ".join(reversed(error.args[1]))


def check_runtime_names(sources: Sources) -> Iterator[str]:
    for name, text in sources.items():
        if not name.startswith(("kmpc/", "openmp/")):
            for literal in re.findall(r'"__(?:kmpc|tgt)_\w*', text):
                yield f'{name} spells {literal}", which belongs in kmpc/'


def check_workarounds(sources: Sources, tests: Path) -> Iterator[str]:
    listed = sources["workarounds/Workarounds.def"]
    names = re.findall(r'(?m)^XTEAM_\w*WORKAROUND\(\w+,\s*"(.+?)"', listed)
    if not names:
        yield "found no names in Workarounds.def"
    for name in names:
        if not any(tests.glob(f"{name}.*")):
            yield f"the workaround {name} has no test/workarounds/{name}.*"


def main(root: Path) -> int:
    sources = read_sources(root)
    includes = {name: list(find_includes(name, sources)) for name in sources}
    faults = [
        *check_coverage(sources),
        *check_layers(includes, LAYERS),
        *check_layers(includes, FUSE_LAYERS),
        *check_circles(includes),
        *check_runtime_names(sources),
        *check_workarounds(sources, root / "test/workarounds"),
    ]
    print(*faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
