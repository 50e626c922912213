/** A goal to reach on a live figure. */

import { format } from "../text/format.js";
import { line, report, setResult } from "./feedback.js";
import { find } from "./page.js";
import { SavedWork } from "./saved.js";

/** @typedef {{verdict: {kind: string, step: number | null}, loss: number}} Outcome */
/** @typedef {{kind: "settle_under" | "loss_below" | "diverge", bound: number}} Goal */

/**
 * What a live figure tells of itself.
 * @typedef {object} Change
 * @property {Record<string, number | string>} values
 * @property {boolean} startMoved
 * @property {boolean} committed false for values that a keystroke or a drag only passes through
 * @property {Outcome[]} runs
 */

/**
 * exercises/challenge.py asks the same of the author's solution.
 * @param {Outcome} run
 * @param {Goal} goal
 */
export function meets({ verdict, loss }, { kind, bound }) {
  if (kind === "settle_under") return verdict.kind === "settled" && Number(verdict.step) < bound;
  if (kind === "loss_below") return verdict.kind !== "diverged" && loss < bound;
  return verdict.kind === "diverged";
}

export class Challenge {
  /** @param {HTMLElement} form */
  constructor(form) {
    this.form = form;
    /** @type {Goal & {run: number, symbols: Record<string, string>}} */
    this.goal = JSON.parse(form.dataset.goal ?? "");
    this.saved = new SavedWork(form);
    this.isMetNow = false;
    this.startMoved = false;
    /** The loss that the figure opened with, and the one that the reader's latest attempt ended with. */
    this.losses = { first: NaN, tried: NaN };
    this.attempt = this.saved.read().attempts[0];
    // A shared link wakes its figure at once, which may be before this script has loaded.
    const { detail } = /** @type {HTMLElement & {detail?: Change}} */ (find(form, ".live"));
    if (detail) this.notice(detail);
    else this.show();
  }

  /** @param {Change} change */
  notice({ values, startMoved, committed, runs }) {
    const run = runs[this.goal.run];
    // Passing through the goal does not count, so most moves of a drag need no verdict.
    const counts = !startMoved && (committed || this.isMetNow);
    this.isMetNow = counts && run !== undefined && meets(run, this.goal);
    this.startMoved = startMoved;
    const { losses } = this;
    const loss = run?.loss ?? NaN;
    losses.first ||= loss;
    losses.tried = committed && loss !== losses.first ? loss : NaN;
    if (this.isMetNow && committed) {
      const typed = Object.entries(values).map(([name, x]) => [name, typeof x === "string" ? x : format(x)]);
      this.saved.write(0, { typed: Object.fromEntries(typed), marks: { goal: { result: "right" } } });
      this.restore();
    } else {
      this.show();
    }
  }

  restore() {
    this.attempt = this.saved.read().attempts[0];
    this.show();
  }

  show() {
    setResult(this.form, this.attempt.marks.goal?.result);
    const status = this.status();
    // A screen reader would say the same words again at each move of a slider.
    if (status === find(this.form, ":scope > .feedback").textContent) return;
    report(this.form, this.isMetNow ? line("right", status) : status);
  }

  status() {
    if (this.startMoved) return "It does not count from another start. Press Reset.";
    if (this.isMetNow) return "Goal met.";
    if (!this.attempt.marks.goal) {
      // A figure tells when a run settled or blew up, but not what its loss came to.
      const isTold = this.goal.kind === "loss_below" && Number.isFinite(this.losses.tried);
      return isTold ? `Not yet: the final loss is ${format(this.losses.tried, 3)}.` : "";
    }
    const settings = Object.entries(this.attempt.typed).map(([name, x]) =>
      `${this.goal.symbols[name] ?? name} = ${x}`
    );
    return `You met the goal with ${settings.join(", ")}, but not at these settings.`;
  }
}
