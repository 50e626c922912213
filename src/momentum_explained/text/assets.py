"""The package's style sheets and scripts, as tags that make an output stand on its own.

A browser loads no ES module from a page on disk or from a notebook's output, so a module and all that it
imports are linked into one plain script. That takes two conventions: a module imports by
``import { a, b } from "./file.js";`` and exports by ``export`` before a declaration.

A module that is asked for by ``import("./file.js")`` runs on first use, and shares the modules that its
script already has. The tag holds it too, while the site serves it as a file of its own.
"""

import hashlib
import posixpath
import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

WEB = files("momentum_explained") / "web"
JSDOC = re.compile(r"/\*\*\s.*?\*/", re.DOTALL)
# Indentation, blank lines and lines of comment. No string in the package's modules spans lines.
PADDING = re.compile(r"^\s*(//.*\s*)*", re.MULTILINE)
IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";$', re.MULTILINE)
LATE_IMPORT = re.compile(r'\bimport\(\s*"(\.[^"]+)"\s*\)')
EXPORT = re.compile(r"^export ((?:async )?(?:const|function|class) (\w+))", re.MULTILINE)

# A load that failed is forgotten, so that the reader can try again.
ONCE = """const $once = (load) => {
  let loading;
  return () => loading ??= load().catch((error) => { loading = undefined; throw error; });
};
"""
FETCH = """const $address = document.currentScript.src;
const $fetch = (name) => new Promise((resolve, reject) => {
  const script = document.head.appendChild(document.createElement("script"));
  script.onload = () => resolve(script.link);
  script.onerror = () => reject(new Error(`${name} could not be loaded.`));
  script.src = new URL(name, $address);
});
"""


class Tag(str):
    """A ``<style>`` or ``<script>`` tag, which the site serves as a shared file of this name and source.

    Attributes:
        parts: The scripts that the file loads on first use, by their names. They must be served beside it.
    """

    name: str
    source: str
    parts: dict[str, str]


def _variable(path: str) -> str:
    """With a ``$`` and an export's name, this holds that export. A minifier cannot shorten a key."""
    return "$" + re.sub(r"\W", "_", path.removesuffix(".js"))


def _exports(root: Traversable, path: str) -> dict[str, str]:
    """The variable of each name that a module exports."""
    found = EXPORT.finditer(root.joinpath(path).read_text(encoding="utf-8"))
    return {export[2]: f"{_variable(path)}${export[2]}" for export in found}


def _link(root: Traversable, entry: str, known: list[str], deliver: Callable[[str, str], str]) -> str:
    """The code of a module and of all that it imports, but for those that are ``known``.

    ``deliver`` takes the path of a late module and a function that links it, and gives code for a promise
    of that function.
    """
    linked: dict[str, str] = {}
    late: dict[str, None] = {}

    def add(path: str) -> str:
        def beside(relative: str) -> str:
            return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))

        def imported(found: re.Match[str]) -> str:
            module, names = add(beside(found[2])), re.findall(r"(\w+)(?: as (\w+))?", found[1])
            return "".join(f"const {alias or name} = {module}${name};" for name, alias in names)

        def imported_late(found: re.Match[str]) -> str:
            late[beside(found[1])] = None
            return f"$load{_variable(beside(found[1]))}()"

        if path not in linked and path not in known:
            source = JSDOC.sub("", root.joinpath(path).read_text(encoding="utf-8"))
            source = LATE_IMPORT.sub(imported_late, IMPORT.sub(imported, source))
            source = EXPORT.sub(r"\1", source)
            if stray := re.search(r"^(import|export)\b.*", source, re.MULTILINE):
                raise ValueError(f"{path} has `{stray[0]}`, which cannot be linked. See text/assets.py.")
            exports = _exports(root, path)
            names, variables = ", ".join(exports), ", ".join(exports.values())
            linked[path] = f"const [{variables}] = (() => {{\n{source}\nreturn [{names}];\n}})();\n"
        return _variable(path)

    add(entry)
    if not late:
        return "".join(linked.values())
    loaders, shared = "", [*known, *linked]
    offered = ["$once", "$fetch", *(name for each in shared for name in _exports(root, each).values())]
    for path in late:
        module = ", ".join(map(": ".join, _exports(root, path).items()))
        body = f"{_link(root, path, shared, deliver)}return {{ {module} }};"
        words = set(re.findall(r"\$[\w$]+", body))
        needs = ", ".join(name for name in offered if name in words)
        promise = deliver(path, f"({needs}) => {{\n{body}\n}}")
        loaders += f"const $load{_variable(path)} = $once(async () => (await {promise})({needs}));\n"
    return loaders + "".join(linked.values())


def _script(root: Traversable, path: str) -> tuple[str, str, dict[str, str]]:
    """A module as a script that holds its late parts, as one that fetches them, and those parts."""
    parts: dict[str, str] = {}

    def as_file(path: str, function: str) -> str:
        source = f'"use strict";document.currentScript.link = {function};'
        # Named by its contents, so that no cache pairs it with another edition of the script.
        digest = hashlib.sha256(source.encode()).hexdigest()[:8]
        name = f"{posixpath.basename(path).removesuffix('.js')}-{digest}.js"
        parts[name] = source
        return f'$fetch("{name}")'

    served = _link(root, path, [], as_file)
    if not parts:
        return (script := f'"use strict";{{\n{served}}}'), script, parts
    whole = _link(root, path, [], lambda _, function: f"({function})")
    return f'"use strict";{{\n{ONCE}{whole}}}', f'"use strict";{{\n{ONCE}{FETCH}{served}}}', parts


@cache
def tag(path: str, root: Traversable = WEB) -> Tag:
    """A tag for this file under ``web/``, or under another folder of modules."""
    name = posixpath.basename(path)
    if path.endswith(".css"):
        element, source, parts = "style", root.joinpath(path).read_text(encoding="utf-8"), dict[str, str]()
        whole = source
    else:
        element, (whole, source, parts) = "script", _script(root, path)
        whole = PADDING.sub("", whole)  # A notebook holds it once for each figure.
    made = Tag(f'<{element} data-asset="{name}">{whole}</{element}>')
    made.name, made.source, made.parts = name, source, parts
    return made
