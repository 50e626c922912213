/**
 * Put the reader's function or rule into the race.
 *
 * The page's own cells describe it, in the reader's Python. Describing every method on every landscape would
 * take seconds, so only what is new is described, and takes the place of its counterpart in the figure.
 */

import { find } from "../../../src/momentum_explained/web/figure/dom.js";
import { readings } from "../../../src/momentum_explained/web/text/reading.js";
import { make } from "../editor/elements.js";
import { saveEdit } from "../editor/saved.js";
import { originalOf, pageCells } from "../python/cells.js";
import { Errand } from "./errand.js";
import { toPython, Unreadable } from "./formula.js";
import { GROUND, LANDSCAPE, RULE } from "./names.js";
import { tune } from "./tuning.js";

/** @import { Description } from "../../../src/momentum_explained/web/figure/description.js" */
/** @import { Figure } from "../../../src/momentum_explained/web/figure/figure.js" */

const NOT_SHARED = "It carries the sliders, but not your function or rule. For those, use Copy Python.";

/** @param {string} text */
function reachOf(text) {
  const [reach] = readings(text.replace("±", ""));
  if (reach >= 1e-6 && reach <= 1e6) return reach;
  throw new Unreadable("Give the range of x and y as one number from 0.000001 to 1,000,000, such as 5.");
}

export class Own {
  /** The Python of what has joined the race so far. */
  code = { rule: "", ground: "" };
  /** @type {Errand | undefined} */
  ruleErrand;

  /**
   * @param {Figure} figure
   * @param {HTMLFormElement} form
   */
  constructor(figure, form) {
    this.figure = figure;
    this.form = form;
    this.formErrand = new Errand(find(form, "[role=status]", HTMLElement));
    // On the window, so that it comes after the listener that gives the page's cells.
    addEventListener("live:python", (event) => {
      const { detail } = /** @type {CustomEvent<{setup: string | Promise<string>}>} */ (event);
      const own = `\n${this.code.rule}\n\n${this.code.ground}\nfigure = playground()\n`;
      detail.setup = Promise.resolve(detail.setup).then((cells) => cells + own);
    });
  }

  async takeFunction() {
    const { figure, form, formErrand: errand } = this;
    const typed = (/** @type {string} */ name) => find(form, `[name=${name}]`, HTMLInputElement).value;
    let height, ground;
    try {
      height = toPython(typed("formula"));
      ground = `my_ground = square_of(lambda x, y: ${height}, reach=${reachOf(typed("reach"))})`;
    } catch (error) {
      if (error instanceof Unreadable) return errand.say(error.message);
      throw error;
    }
    const json = await errand.run(
      `${ground}\nplayground(landscape=me.Choice(["${LANDSCAPE}"], "${LANDSCAPE}")).description.json()`,
    );
    if (!json) return;
    /** @type {Description} */
    const { variants: [own] } = JSON.parse(json);
    const { description, settings } = figure;
    description.variants = description.variants.map((old) =>
      old.chosen.landscape === LANDSCAPE ? { ...own, brings: old.brings } : old
    );
    this.code.ground = ground;
    figure.root.dataset.linkNote = NOT_SHARED;
    figure.settings = { ...settings, values: { landscape: LANDSCAPE }, start: null, step: null };
    errand.say(`Read as ${height.replaceAll("np.", "")}. The race below is now on it.`);
    // The page's notebook gets this line in place of the book's.
    const lines = (await pageCells()).flatMap((cell) => originalOf(cell).split("\n"));
    saveEdit(GROUND, {
      original: lines.find((line) => line.startsWith("my_ground =")) ?? "",
      code: ground,
    });
    await tune(figure);
  }

  /**
   * @param {Element} cell where the rule is written
   * @param {string} code
   */
  async takeRule(cell, code) {
    const { figure } = this;
    this.ruleErrand ??= new Errand(
      find(cell, ".workbench", HTMLElement).appendChild(make("p", { role: "status" })),
    );
    if (!/\bmy_rule\b/.test(code)) return this.ruleErrand.say("To join the race, keep the name my_rule.");
    const json = await this.ruleErrand.run(`${this.code.ground}\nmy_runs().description.json()`);
    if (!json) return;
    /** @type {Description} */
    const { variants } = JSON.parse(json);
    const { description, settings } = figure;
    const place = figure.variant.runs.findIndex(({ label }) => label === RULE);
    description.variants = description.variants.map((old, k) => {
      const { pen, dragged } = old.runs[place];
      return { ...old, runs: old.runs.with(place, { ...variants[k].runs[0], pen, dragged }) };
    });
    this.code.rule = code;
    figure.say("");
    figure.root.dataset.linkNote = NOT_SHARED;
    figure.settings = { ...settings, hidden: settings.hidden.filter((k) => k !== place) };
    this.ruleErrand.say("The rule has joined the race below.");
  }
}
