"""Sphinx settings. The extension ``book`` is in ``_ext/book``."""

import atexit
import gc
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

# A build is short and frees little, so looking for garbage all along and at exit is wasted time.
gc.set_threshold(200_000)
atexit.register(gc.freeze)

project = "Momentum, explained"
author = "The Momentum, explained contributors"
language = "en"

extensions = ["book"]
exclude_patterns = ["_build", "_ext", "_static", "_templates", "_web"]

# BOOK_ONLY="why/valley why/noise" builds just those pages.
book_only = os.environ.get("BOOK_ONLY", "")
# BOOK_KERNEL=jupyter starts a stock kernel for each page, as every system but Linux does.
book_kernel = os.environ.get("BOOK_KERNEL") or "fork"
# These take far longer to run than their length suggests, so each gets a worker nearly to itself.
book_slow_pages = [
    f"practice/{page}" for page in ("batch-size", "real-valleys", "schedules", "troubleshooting", "network")
]
# Imported once, by the process that kernels are forked from.
book_warm_modules = [
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "book.kernel.session",
    "matplotlib.backends.backend_svg",
    "mdit_py_plugins.dollarmath",
    "numpy.random",
    "momentum_explained.*",
]
# Compiled code that opens its files through Python, where the build sees it. A page that uses any other
# compiled library runs in every build.
book_trusted_libraries = [
    *("PIL", "contourpy", "kiwisolver", "math_core", "matplotlib", "numpy", "scipy", "sklearn"),
    *("charset_normalizer", "markupsafe", "psutil", "rpds", "threadpoolctl", "yaml"),
]

nb_execution_mode = "inline"
nb_execution_timeout = 120
nb_eval_name_regex = ""
nb_kernel_rgx_aliases = {".*": "python3"}
nb_output_stderr = "remove-warn"
nb_code_prompt_show = "Show the code"
nb_render_plugin = "book"
nb_render_markdown_format = "myst"
nb_mime_priority_overrides = [
    ("*", "application/vnd.momentum-explained.shown+json", 0),
    ("*", "text/markdown", 1),
    *(("linkcheck", kind, 2) for kind in ("text/html", "image/svg+xml", "image/png")),
]
# The book has its own warning for stderr, which quotes the text.
suppress_warnings = ["mystnb.stderr"]

myst_enable_extensions = ["colon_fence", "deflist", "dollarmath", "amsmath", "attrs_inline"]
myst_dmath_double_inline = True
myst_update_mathjax = False
html_math_renderer = "mathml"
math_numfig = False
myst_heading_anchors = 4

numfig = True

nitpicky = True
show_warning_types = False

add_module_names = False
autodoc_inherit_docstrings = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_attr_annotations = False
toc_object_entries_show_parents = "hide"

bibtex_bibfiles = ["references.bib"]
bibtex_reference_style = "book"
bibtex_default_style = "book"

html_theme = "sphinx_book_theme"
html_title = project
html_favicon = "_static/logo.svg"
html_static_path = ["_static"]
templates_path = ["_templates"]
html_sidebars = {"**": ["brand.html", "search-button-field.html", "sbt-sidebar-nav.html"]}
html_use_index = False
html_domain_indices = False
# Only readers without JavaScript get this mode; the others start from their system's.
html_context = {"default_mode": "light"}
html_theme_options = {
    "article_header_start": ["menu-button.html"],
    "article_header_end": ["page-tools.html"],
    "back_to_top_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],
    "primary_sidebar_end": [],
    "search_bar_text": "Search the book",
    "show_toc_level": 2,
    "toc_title": "On this page",
    "use_fullscreen_button": False,
}

# Prompts and printed output stay behind when an example is copied.
copybutton_exclude = ".linenos, .gp, .go"
copybutton_selector = "div:not(.output) > div.highlight > pre"

# YouTube's search page and the anchors of script-made pages cannot be checked without a browser.
linkcheck_ignore = [r"https://www\.youtube\.com/results"]
linkcheck_anchors = False
linkcheck_retries = 2
linkcheck_allowed_redirects = {".*": ".*"}
