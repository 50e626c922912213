/** A live figure: it holds the reader's settings, and brings every part up to date when they change. */

import { compile, includes, variantFor } from "./description.js";
import { descriptionIn, find, findAll, say, setAttribute, unfold } from "./dom.js";
import { rounded, tidied } from "./entry.js";
import { Handle } from "./handle.js";
import { isDraggable } from "./painter.js";
import { prepareForPaper } from "./paper.js";
import { Player } from "./player.js";
import { explained, readout } from "./readout.js";
import { fromQuery, nameOf } from "./link.js";
import { listenToTools } from "./menu.js";
import { Runs } from "./runs.js";
import { simulate } from "./simulate.js";
import { Slider } from "./slider.js";
import { Stage } from "./stage.js";
import { Story } from "./story.js";

/** @import { Values } from "./description.js" */
/** @import { Grips } from "./grips.js" */
/** @import { Screen } from "./screen.js" */
/** @import { Settings } from "./link.js" */
/** @import { Result } from "./simulate.js" */

/** While frames come fast, words and labels wait this many milliseconds, and on a slow device this many frames. */
const READABLE = 250;
const HURRIED_FRAMES = 12;
/** With no frame for this many milliseconds, they catch up. */
const PAUSE = 150;

export class Figure {
  /** @type {Values} */
  values = {};
  /** @type {number[] | null} */
  start = null;
  /** @type {Result[]} */
  results = [];
  /**
   * The label of what the reader points at.
   * @type {string | null}
   */
  highlighted = null;
  view = "map";
  /** @type {Screen | undefined} */
  screen;
  /** @type {Grips | undefined} */
  grips;
  /** The settings have changed since the runs were computed. */
  stale = true;
  /** False while a drag or a keystroke only passes through the present values. */
  committed = true;
  frameRequest = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  catchUp;
  renderedAt = NaN;
  toldAt = NaN;
  hurriedFrames = 0;
  /** @type {number | null} */
  explainedStep = null;

  /** @param {HTMLElement} root */
  constructor(root) {
    const description = descriptionIn(root);
    const message = find(root, ".live-message", HTMLElement);
    const { step, view = "map" } = root.dataset;
    const { values, hidden } = description;
    this.root = root;
    this.description = description;
    this.message = message;
    this.ownView = view;
    /** @type {Settings} */
    this.opening = { values, start: null, hidden, step: step ? Number(step) : null };
    this.runs = new Runs(description.variants[0], description);
    this.readout = find(root, ".live-readout", HTMLElement);
    this.options = findAll(root, "[data-choice], [data-preset]");
    const [player] = findAll(root, ".live-player");
    this.player = player ? new Player(player, message, () => this.redraw()) : null;
    this.sliders = findAll(root, ".live-slider").map((element) =>
      new Slider(element, description.sliders, message, (values, committed) => this.change(values, committed))
    );
    this.stories = this.variant.runs.map((_, k) => {
      const element = find(root, `[data-run="${k}"]`, HTMLElement);
      return new Story(element, () => this.update(true), (label) => this.highlight(label));
    });
    this.stage = new Stage(root, description, () => this.render(true));
    this.stage.easels.forEach((easel, k) => {
      if (!description.variants.some(({ panels }) => isDraggable(panels[k]))) return;
      easel.handle = new Handle(easel.element, (numbers, committed) => this.drag(k, numbers, committed));
    });
    for (const button of this.options) button.addEventListener("click", () => this.choose(button));
    listenToTools(find(root, ".live-tools", HTMLElement), (action) => this.use(action));
    root.addEventListener("live:highlight", (event) => {
      this.highlight(/** @type {CustomEvent} */ (event).detail?.label ?? null);
    });
    this.reset();
    const panels = description.variants.flatMap((variant) => variant.panels);
    if (panels.some(({ shapes }) => shapes.some(({ drag }) => drag.length))) {
      this.addGrips();
    }
  }

  async addGrips() {
    try {
      const { Grips } = await import("./grips.js");
      this.grips = new Grips(this);
      this.redraw();
    } catch (error) {
      this.say(/** @type {Error} */ (error).message);
    }
  }

  get variant() {
    return this.runs.variant;
  }

  get name() {
    return nameOf(this.root);
  }

  /** @param {string} text */
  say(text) {
    say(this.message, text);
  }

  /** @param {string | null} label */
  highlight(label) {
    this.highlighted = label;
    this.redraw();
  }

  /**
   * @param {number} k the panel whose handle moved
   * @param {number[]} numbers
   * @param {boolean} committed
   */
  drag(k, numbers, committed) {
    const { runs, panels } = this.variant;
    const pick = panels[k].shading?.pick;
    const picked = pick?.map((name, axis) => [name, tidied(numbers[axis], this.description.sliders[name])]);
    if (!picked) this.start = numbers.slice(0, runs[0].coordinates).map((x) => rounded(x, 4));
    this.set(Object.fromEntries(picked ?? []), committed);
  }

  /** @returns {Settings} */
  get settings() {
    const { values, start, stories, player, view } = this;
    const camera = view === "3d" && this.stage.surfaces?.camera;
    const hidden = [...stories.keys()].filter((k) => stories[k].hidden);
    return {
      values: { ...values },
      start,
      hidden,
      step: player?.step ?? null,
      ...(view !== this.ownView && { view }),
      ...(camera && { camera }),
    };
  }

  set settings({ values, start, hidden, step, view = this.ownView, camera = null }) {
    const { player, opening } = this;
    this.start = start;
    this.look(view, camera);
    this.stories.forEach((story, k) => {
      story.hide(hidden.includes(k));
      if (story.hidden !== opening.hidden.includes(k) && !story.hidden) unfold(story.element);
    });
    for (const { name, element } of this.sliders) {
      if (name in values && values[name] !== opening.values[name]) unfold(element);
    }
    player?.stopAt(step);
    // A link may name a step of a figure that usually has no player.
    if (step !== opening.step && step !== null) player?.element.classList.remove("live-spare");
    this.set(values, true);
  }

  /**
   * Show the maps or the surfaces: at once if a camera is given, and otherwise by tilting.
   * @param {string} view
   * @param {number[] | null} [camera] null for the usual one
   */
  async look(view, camera) {
    const { stage, description } = this;
    const button = this.root.querySelector('[data-action="3d"]');
    if (!button) return;
    this.view = view;
    button.setAttribute("aria-pressed", String(view === "3d"));
    if (view === "3d" && !stage.surfaces) {
      stage.awaiting = camera !== undefined;
      try {
        const { Surfaces } = await import("../surface/surface.js");
        stage.surfaces ??= new Surfaces(stage.easels, description, () => this.redraw());
        this.renderedAt = NaN; // Its first frame is in no hurry, and needs no second.
      } catch (error) {
        this.say(/** @type {Error} */ (error).message);
        this.look("map");
        this.redraw();
      }
    }
    stage.awaiting = false;
    if (camera !== undefined && stage.surfaces) stage.surfaces.camera = camera;
    stage.surfaces?.show(this.view === "3d", camera !== undefined);
  }

  reset() {
    this.settings = this.opening;
    this.stage.painters = [];
    this.say("");
  }

  /** @param {URLSearchParams} query */
  openLink(query) {
    const { root, opening } = this;
    const settings = fromQuery(query, this.description);
    // A link that only names the figure shows it as it opens.
    const bare = !Object.keys(opening.values).some((name) => query.has(name));
    if (settings) {
      const hidden = bare && !query.has("hide") ? opening.hidden : settings.hidden;
      this.settings = { ...settings, hidden, step: settings.step ?? (bare ? opening.step : null) };
    } else this.say("The link's settings do not fit this figure, so it shows its own.");
    unfold(root);
    // The picture is at the top, so a figure that is taller than the window must not be centered.
    root.scrollIntoView({
      block: root.offsetHeight > 0.8 * innerHeight ? "start" : "center",
      behavior: "instant",
    });
    if (query.has("embed")) this.use("alone");
  }

  /**
   * Take values that their controls already show.
   * @param {Values} values
   * @param {boolean} committed
   */
  change(values, committed) {
    if (includes(this.values, values) && committed === this.committed) return;
    // A slider that moves the start takes it back from where it was dragged.
    const ownStart = () => String(compile(this.variant.runs[0].start)(this.values).w);
    const before = this.start && ownStart();
    Object.assign(this.values, values);
    if (before && before !== ownStart()) this.start = null;
    this.update(committed);
  }

  /**
   * Compute and draw anew.
   * @param {boolean} committed
   */
  update(committed) {
    this.committed = committed;
    this.stale = true;
    this.redraw();
  }

  /**
   * Take values from elsewhere, and show them in the sliders.
   * @param {Values} values
   * @param {boolean} committed
   */
  set(values, committed) {
    for (const slider of this.sliders) if (slider.name in values) slider.show(Number(values[slider.name]));
    Object.assign(this.values, values);
    this.update(committed);
  }

  /**
   * The values that a preset's or a choice's button stands for.
   * @param {HTMLElement} button
   * @returns {Values}
   */
  valuesOf(button) {
    const { choice, preset } = button.dataset;
    return choice
      ? { [choice]: button.getAttribute("value") ?? "" }
      : this.description.presets[Number(preset)];
  }

  /** @param {HTMLElement} button */
  choose(button) {
    const values = this.valuesOf(button);
    if (button.dataset.preset) {
      const { settings, opening: { step } } = this;
      const hidden = JSON.parse(button.dataset.hidden ?? "null") ?? settings.hidden;
      this.settings = { ...settings, values, hidden, start: null, step };
    } else if (!includes(this.values, values)) {
      const brings = variantFor(this.description, { ...this.values, ...values })?.brings ?? {};
      if (Object.keys(brings).length) this.start = null;
      this.set({ ...values, ...brings }, true);
    }
  }

  /** @param {string} action what a button stands for */
  async use(action) {
    if (action === "reset") return this.reset();
    if (action === "3d") return this.look(this.view === "3d" ? "map" : "3d");
    try {
      const { TOOLS } = await import("./tools.js");
      this.render(true);
      await TOOLS[action](this);
    } catch (error) {
      this.say(/** @type {Error} */ (error).message);
    }
  }

  /**
   * What one run would do at other values, from the present start. It changes nothing.
   * @param {number} k
   * @param {Values} changes
   */
  trial(k, changes) {
    const settings = { values: { ...this.values, ...changes }, start: this.start, hidden: false };
    return simulate(this.variant.runs[k], settings, this.description);
  }

  compute() {
    const { description, values, start, committed } = this;
    const variant = variantFor(description, values) ?? this.variant;
    if (variant !== this.variant) {
      this.runs = new Runs(variant, description);
      this.stage.painters = [];
    }
    // Another choice may have other coordinates, or none that can be dragged.
    const [first] = variant.runs;
    if (start && !(first.dragged && start.length === first.coordinates)) this.start = null;
    this.results = this.runs.at(this.settings);
    this.player?.setLast(Math.max(...variant.runs.map((run) => run.steps)));
    this.stale = false;

    const runs = this.results.map(({ run, verdict, rows }) => ({
      label: run.label,
      get verdict() {
        return verdict();
      },
      loss: rows.at(-1)?.loss,
    }));
    const detail = { values: { ...values }, startMoved: this.start !== null, committed, runs };
    // It is also kept on the element, for a listener that arrives late.
    Object.assign(this.root, { detail });
    this.root.dispatchEvent(new CustomEvent("live:change", { bubbles: true, detail }));
  }

  /** Say what became of each run, and bring the buttons and ticks up to date. */
  tell() {
    const { values, variant, description, settings } = this;
    const hidden = JSON.stringify(settings.hidden);
    this.stories.forEach((story, k) => story.tell(this.results[k], description.outcomes));
    for (const button of this.options) {
      const sameRuns = (button.dataset.hidden?.replaceAll(" ", "") ?? hidden) === hidden;
      setAttribute(button, "aria-pressed", String(sameRuns && includes(values, this.valuesOf(button))));
    }
    for (const slider of this.sliders) {
      slider.showTicks(variant.ticks[slider.name], values);
      slider.element.classList.toggle("live-idle", !this.runs.moves(slider.name, settings.hidden));
    }
  }

  /**
   * Show the numbers of the step that the reader asked for, and return the run that they belong to.
   * @param {boolean} hurried New text costs a layout, so the numbers of the same step can wait.
   */
  explainStep(hurried) {
    const step = this.player?.step ?? null;
    const result = step === null ? undefined : explained(this.results);
    if (!hurried || step !== this.explainedStep) say(this.readout, result ? readout(result, step ?? 0) : "");
    this.explainedStep = step;
    return result;
  }

  redraw() {
    this.frameRequest ||= requestAnimationFrame(() => this.render());
  }

  /** @param {boolean} [thorough] Bring words and labels up to date, however soon after the last frame. */
  render(thorough = false) {
    cancelAnimationFrame(this.frameRequest);
    clearTimeout(this.catchUp);
    this.frameRequest = 0;
    if (this.stale) this.compute();
    this.player?.advance();

    const now = performance.now();
    const recent = now - this.toldAt < READABLE || this.hurriedFrames < HURRIED_FRAMES;
    const fast = recent && now - this.renderedAt < PAUSE;
    const hurried = fast && !thorough && this.stage.painters.length > 0;
    this.renderedAt = now;
    this.hurriedFrames = hurried ? this.hurriedFrames + 1 : 0;
    if (!hurried) {
      this.toldAt = now;
      this.tell();
    }
    const { values, results, variant, player, highlighted, stage } = this;
    const step = player?.position ?? 0;
    const playing = Boolean(player?.playing);
    const moment = {
      values,
      results,
      step,
      playing,
      highlighted,
      explained: this.explainStep(hurried),
      hurried,
    };
    stage.paint(variant.panels, moment);
    this.grips?.place();
    if (!hurried && !playing) prepareForPaper(this.root, this.settings, this.opening);
    if (hurried || stage.painters.some(({ rough }) => rough)) {
      this.catchUp = setTimeout(() => this.render(true), PAUSE);
    }
  }
}
