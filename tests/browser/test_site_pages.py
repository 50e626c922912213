"""What must hold on every page: its weight, access, narrow screens, print and opening from disk."""

import gzip
from urllib.parse import unquote, urlsplit

from axe_playwright_python.sync_playwright import Axe

WEIGHT_LIMIT = 140_000
OPEN_FOLDS = "document.querySelectorAll('article details').forEach((fold) => { fold.open = true; })"
NEXT_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
WATCH_SHIFTS = """
    window.shifts = [];
    new PerformanceObserver((list) => shifts.push(...list.getEntries()))
        .observe({type: "layout-shift", buffered: true});
"""
# A ring may be drawn on the control itself, on its label, or on the card that it stretches over.
WATCH_FOCUS = """
    window.stops = [];
    const ringed = (element) => {
        const {outlineStyle, outlineWidth} = getComputedStyle(element);
        return outlineStyle !== "none" && parseFloat(outlineWidth) > 0;
    };
    addEventListener("keyup", () => {
        const control = document.activeElement;
        const holders = [control, ...control.labels ?? [], control.closest(".sd-card")].filter(Boolean);
        stops.push({
            control,
            html: control.outerHTML.slice(0, 160),
            fresh: !stops.some((stop) => stop.control === control),
            marked: holders.some((one) => one.checkVisibility({opacityProperty: true}) && ringed(one)),
        });
    });
"""


def scroll_through(page):
    page.evaluate(f"""async () => {{
        for (let top = 0; top < document.documentElement.scrollHeight; top += innerHeight) {{
            scrollTo(0, top);
            await {NEXT_FRAMES};
        }}
        const shown = [...document.images].filter((image) => image.checkVisibility());
        await Promise.all(shown.map((image) => image.decode()));
    }}""")


def show_everything(page):
    """Open the folds, and do all that scrolling would set off, without painting every screenful."""
    page.evaluate(OPEN_FOLDS)
    page.add_style_tag(content="dl.py { content-visibility: visible !important }")
    page.evaluate(f"""async () => {{
        const shown = (parts) => [...parts].filter((part) => part.checkVisibility());
        const figures = shown(document.querySelectorAll(".live")).map((root) => root.figure);
        do await {NEXT_FRAMES};
        while (figures.some(({{ stage }}) => stage.awaiting || !stage.painters.length));
        await {NEXT_FRAMES};
        await Promise.all(shown(document.images).map((image) => (image.loading = "eager", image.decode())));
    }}""")


def violations(page, **options):
    results = Axe().run(page, options={"resultTypes": ["violations"]} | options).response
    return [
        f"{rule['id']} ({rule['help']}): {node['html'][:160]!r}"
        for rule in results["violations"]
        for node in rule["nodes"]
    ]


def test_a_first_visit_is_light_and_steady(visit, page_name, site, site_url):
    page = visit(page_name, before=WATCH_SHIFTS)
    scroll_through(page)
    fetched = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    names = {unquote(urlsplit(url.removeprefix(site_url)).path) for url in [page.url, *fetched]}
    bodies = {name: (site / name).read_bytes() for name in names}
    weights = {name: min(len(body), len(gzip.compress(body))) for name, body in bodies.items()}

    assert "_static/site.css" in weights
    assert "searchindex.js" not in weights
    assert sum(weights.values()) <= WEIGHT_LIMIT, f"Too heavy: shrink or drop the largest of {weights}"
    # On a slow machine the maths font may arrive after the first paint and nudge a line.
    assert page.evaluate("shifts.reduce((sum, shift) => sum + shift.value, 0)") < 0.01


def test_axe_finds_nothing_in_light_or_dark_with_answers_open(visit, page_name):
    page = visit(page_name, reduced_motion="reduce")
    show_everything(page)
    assert not (found := violations(page)), "\n".join(found)

    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("html[data-theme=dark]")
    # Only the colors differ from the run above.
    assert not (found := violations(page, runOnly=["color-contrast", "link-in-text-block"])), "\n".join(found)


def test_on_a_phone_only_focusable_boxes_scroll_sideways(visit, page_name):
    page = visit(page_name, "phone", reduced_motion="reduce")
    show_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360, "Something is wider than a phone"
    assert not (found := violations(page, runOnly=["scrollable-region-focusable"])), "\n".join(found)


def test_tab_walks_the_whole_page_with_a_visible_focus(visit, page_name):
    page = visit(page_name, before=WATCH_FOCUS, reduced_motion="reduce")
    is_last = False
    while not is_last:
        page.keyboard.press("Tab")
        is_fresh, is_last = page.evaluate(
            "[stops.at(-1).fresh, document.activeElement.matches('.prev-next-area a')]"
        )
        assert is_fresh, "Tab is trapped, or goes round in a circle"
    assert page.evaluate("stops[0].control.hash") == "#main-content"
    assert page.evaluate("stops.filter((stop) => !stop.marked).map((stop) => stop.html)") == []


def test_without_scripts_paper_gets_every_answer_tab_and_figure(visit, page_name):
    page = visit(page_name, java_script_enabled=False)
    page.emulate_media(media="print")
    hidden = page.evaluate("""[...document.querySelectorAll(`
        details.solution > :not(summary), .sd-summary-content, .sd-tab-content, article img`)]
        .filter((part) => !part.checkVisibility()).map((part) => part.outerHTML.slice(0, 160))""")
    assert not hidden


def test_from_disk_everything_loads_and_screen_readers_get_mathml(open_url, page_name, site):
    page = open_url((site / page_name).as_uri())
    scroll_through(page)
    assert "error" not in page.evaluate("[...document.fonts].map((font) => font.status)")
    page.evaluate(OPEN_FOLDS)
    shown = page.evaluate("[...document.querySelectorAll('math')].filter((m) => m.checkVisibility()).length")
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    assert sum(node["role"]["value"] == "MathMLMath" for node in tree) == shown
    assert page.locator(".math:not(:has(math)), merror").count() == 0
