/** Turn a built cell into one that the reader edits. It sends `cell:ran` after a good run and after Restore. */

import { edits, indexOf, originalOf, pageCells } from "../python/cells.js";
import { adoptEdits } from "./editions.js";
import { make } from "./elements.js";
import { savedEdit } from "./saved.js";
import { Workbench } from "./workbench.js";

/** @type {EditedCell[]} */
const opened = [];

class EditedCell {
  /**
   * The earlier cells that the result on show has built on.
   * @type {number[]}
   */
  used = [];
  /** @type {boolean[]} */
  passes = [];
  /** What was last run. */
  code = "";
  /** The program that "Copy Python" gives for the figure on show. */
  script = "";

  /**
   * @param {HTMLElement} element
   * @param {import("../python/cells.js").Cell} cell
   * @param {import("../python/cells.js").Cell[]} cells all those of the page
   */
  constructor(element, cell, cells) {
    this.cells = cells;
    this.element = element;
    this.cell = cell;
    this.built = element.querySelector(":scope > .cell_output");
    const outputs = make("div", {});
    this.own = make("div", { className: "cell_output" }, withCaption(outputs, this.built));

    const host = make("div", { className: "cell_input" });
    const [first, ...others] = element.querySelectorAll(".cell_input");
    first.replaceWith(host);
    for (const other of others) other.remove();
    this.fold = element.querySelector("details.source");
    this.fold?.setAttribute("open", "");

    const { index } = cell;
    const kind = cell.kind === "examples" ? "examples" : "code";
    this.bench = new Workbench({
      host,
      outputs,
      id: cell.id,
      original: originalOf(cell),
      label: kind === "code" ? "Python code" : "Python examples",
      request: (code) => {
        this.code = code;
        this.passes = [];
        return { at: element, kind, index };
      },
      onOutput: (output) => {
        if (output.kind === "example") this.passes.push(output.passed);
        if (output.kind !== "error") this.showOwn();
      },
      onResult: (result) => this.finish(result),
      onEdit: (code) => this.changed(code),
      onRestore: () => this.restore(),
    });
    this.changed(this.bench.code);
    this.own.addEventListener("live:python", (event) => {
      event.stopPropagation();
      /** @type {CustomEvent} */ (event).detail.setup = this.script;
    });
    this.own.dataset.linkNote = "It opens the book's own figure. To share your code, use Copy Python.";
  }

  /** @param {string} code */
  changed(code) {
    const { index } = this.cell;
    if (code === (edits.get(index) ?? originalOf(this.cell))) return;
    if (code === originalOf(this.cell)) edits.delete(index);
    else edits.set(index, code);
    for (const other of opened.filter(({ used }) => used.includes(index))) {
      other.used = [];
      other.bench.say("An earlier cell has changed since this ran. Run it again to see the effect.");
    }
  }

  showOwn() {
    if (this.own.isConnected) return;
    if (this.built) this.built.replaceWith(this.own);
    else if (this.fold) this.fold.before(this.own);
    else this.element.append(this.own);
  }

  /** @param {import("../python/client.js").Result} result */
  finish({ status, used, script }) {
    if (status !== "done") return;
    this.showOwn();
    this.used = used;
    this.script = script;
    const isEmpty = !this.bench.outputs.element.hasChildNodes();
    const words = [
      this.cell.kind === "examples" ? tally(this.passes) : "Done.",
      isEmpty && this.cell.kind === "code" &&
      "This cell shows nothing, but later cells use it when you run them.",
      used.some((index) => edits.has(index)) && "It used your edit of an earlier cell.",
      this.cells.some(({ index, id }) => used.includes(index) && !edits.has(index) && savedEdit(id)) &&
      "It did not use your saved edit of an earlier cell. For that, open that cell and run this again.",
    ];
    this.bench.say(words.filter(Boolean).join(" "));
    // A folded cell's result stands above its code, and may have left the window.
    const isWatching = this.bench.element.contains(document.activeElement);
    if (isWatching && this.fold && this.own.getBoundingClientRect().bottom < 100) {
      this.own.scrollIntoView({ block: "nearest" });
    }
    this.announce(this.code);
  }

  restore() {
    this.used = [];
    if (this.built && this.own.isConnected) this.own.replaceWith(this.built);
    else this.own.remove();
    this.announce(originalOf(this.cell));
  }

  /** @param {string} code that gave the result on show */
  announce(code) {
    this.element.dispatchEvent(new CustomEvent("cell:ran", { bubbles: true, detail: { code } }));
  }
}

/**
 * Put the outputs into a figure like the built one, if there is one.
 * @param {Element} outputs
 * @param {Element | null} built
 */
function withCaption(outputs, built) {
  const figure = built?.querySelector(":scope > figure");
  if (!figure) return outputs;
  const copy = /** @type {Element} */ (figure.cloneNode());
  const captions = [...figure.querySelectorAll(":scope > figcaption")].map((caption) =>
    caption.cloneNode(true)
  );
  copy.append(outputs, ...captions);
  return copy;
}

/** @param {boolean[]} passes */
function tally(passes) {
  const failures = passes.filter((passed) => !passed).length;
  if (failures) return `${failures} of ${passes.length} checks ${failures === 1 ? "fails" : "fail"}.`;
  if (!passes.length) return "Done. There was nothing to check.";
  return passes.length === 1 ? "The check passes." : `All ${passes.length} checks pass.`;
}

/** @param {HTMLElement} element a `.cell` */
export async function open(element) {
  const cells = await pageCells();
  const cell = cells.find(({ index }) => index === indexOf(element));
  if (!cell || opened.some((other) => other.element === element)) return;
  adoptEdits(cells);
  const edited = new EditedCell(element, cell, cells);
  opened.push(edited);
  edited.bench.focus();
}
