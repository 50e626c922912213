/** The tools of a live figure, loaded on first use. Text goes to the clipboard or a file, or else is shown. */

import { append, say } from "./dom.js";
import { Screen } from "./screen.js";
import { csv, python, toQuery } from "./share.js";

/** @import { Figure } from "./figure.js" */

/** How long the browser gets to read a file that it was handed, in milliseconds. */
const DOWNLOAD_TIME = 60_000;
/** The least height of an embedded figure, in pixels. */
const EMBEDDED_HEIGHT = 500;
/** A saved picture has at least this many pixels for each on a plain screen. */
const PICTURE_DENSITY = 2;

/**
 * @param {string} text
 * @param {Element} message
 * @param {string} reason
 */
function offer(text, message, reason) {
  message.textContent = `${reason} Copy from here: `;
  const area = append(message, "textarea", { readonly: "", "aria-label": "Text to copy" });
  area.value = text;
  area.select();
}

/**
 * @param {string} text
 * @param {Element} message
 * @param {string} done what to say if it works
 */
async function copy(text, message, done) {
  try {
    await navigator.clipboard.writeText(text);
    say(message, done);
  } catch {
    offer(text, message, "The clipboard is closed to this page.");
  }
}

/**
 * @param {Blob} file
 * @param {string} name
 */
function download(file, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_TIME);
}

/** @param {Figure} figure */
function linkTo({ name, settings, variant }) {
  const url = new URL(location.href);
  url.search = String(toQuery(name, settings, variant.runs));
  url.hash = "";
  return url.href;
}

/**
 * If no link can carry what a page has changed, it says so in `data-link-note`, on the figure or around it.
 * @param {string} text
 * @param {Figure} figure
 * @param {string} done
 */
function copyLink(text, { root, message }, done) {
  const note = root.closest("[data-link-note]")?.getAttribute("data-link-note") ?? "";
  return copy(text, message, `${done} ${note}`.trim());
}

/** @type {Record<string, (figure: Figure) => unknown>} */
export const TOOLS = {
  screen: (figure) => (figure.screen ??= new Screen(figure)).toggle(),
  alone: (figure) => (figure.screen ??= new Screen(figure)).embed(),
  link: (figure) => copyLink(linkTo(figure), figure, "Link copied."),

  embed(figure) {
    const frame = document.createElement("iframe");
    frame.src = `${linkTo(figure)}&embed`;
    frame.title = `${document.title}: live figure`;
    frame.width = "100%";
    frame.height = String(Math.max(EMBEDDED_HEIGHT, figure.root.offsetHeight));
    frame.allow = "fullscreen; clipboard-write";
    frame.setAttribute("style", "border:0");
    return copyLink(frame.outerHTML, figure, "Copied an <iframe>. Paste it into your page's HTML.");
  },

  async python({ root, message, settings, variant }) {
    // A page that knows the code behind this figure puts it, or a promise of it, in place of the comment.
    const detail = { setup: "# Here `figure` is what me.explore returned.\n" };
    root.dispatchEvent(new CustomEvent("live:python", { bubbles: true, detail }));
    const call = python(settings, variant.runs);
    await copy((await detail.setup) + call, message, "Python copied.");
  },

  async picture({ root, name, stage }) {
    const { snapshot } = await import("../surface/snapshot.js");
    const { zoom } = stage;
    stage.repaint(Math.max(zoom, PICTURE_DENSITY / devicePixelRatio));
    const picture = snapshot(root);
    stage.repaint(zoom);
    download(await picture, `momentum-${name}.png`);
  },

  csv({ name, message, results }) {
    const text = csv(results);
    download(new Blob([text], { type: "text/csv;charset=utf-8" }), `momentum-${name}.csv`);
    // A sandboxed frame may drop a download without a word.
    if (origin === "null" && self !== top) offer(text, message, "This frame may not allow downloads.");
  },
};
