/** One panel in 3D: two canvases over its flat ones, for the ground and for what lies on it. */

import { append, findAll } from "../figure/dom.js";
import { clamp } from "../figure/scales.js";
import { Camera } from "./camera.js";
import { Ground } from "./ground.js";
import { Marks } from "./marks.js";
import { Raster } from "./raster.js";
import { listenForTurns } from "./turning.js";

/** @import { Description, Panel } from "../figure/description.js" */
/** @import { Easel, Moment } from "../figure/painter.js" */

/** The share of the way up in which the map fades into the surface, which only then begins to tilt. */
const FADING = 0.15;
/** The ground's pixels and its grid's rows, while it moves and once it has rested for some milliseconds. */
const MOVING = { pixels: 90_000, detail: 110 };
const RESTING = { pixels: 1_500_000, detail: 260 };
const REST = 160;

export class Solid {
  /** @type {number[] | null} */
  angles = null;
  progress = 0;
  isDark = false;
  moving = false;
  /** What the marks, the ground and its picture were made for. Each is made anew when that changes. */
  madeFor = { marks: "", ground: "", picture: "" };
  frameRequest = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  resting;
  /** @type {{panel: Panel, moment: Moment, marks: Marks, ground?: Ground} | undefined} */
  shown;

  /**
   * @param {Easel} easel
   * @param {Description} description
   * @param {(angles: number[] | null) => void} turned
   */
  constructor(easel, description, turned) {
    const { element } = easel;
    const alt = easel.canvases[1].getAttribute("aria-label");
    this.easel = easel;
    this.description = description;
    this.flatParts = findAll(element, "canvas, .live-handle");
    this.raster = new Raster(
      append(element, "canvas", { "aria-hidden": "true", style: "filter:none!important" }),
    );
    this.front = append(element, "canvas", {
      role: "img",
      tabindex: "0",
      "aria-label": `${alt} Drag this surface to turn it, or use the arrow keys. Home turns it back.`,
    });
    this.hint = append(element, "span", { class: "live-hint", "aria-hidden": "true" });
    listenForTurns(this.front, () => this.angles ?? this.shown?.panel.surface?.camera ?? [], (angles) => {
      this.hint.remove();
      turned(angles);
    });
  }

  /** @param {number[] | null} angles */
  turnTo(angles) {
    this.angles = angles;
    this.frameRequest ||= requestAnimationFrame(() => this.paint());
  }

  /**
   * Light text means a dark page.
   * @param {boolean} [printing]
   */
  matchTheme(printing = matchMedia("print").matches) {
    const [red, green, blue] = getComputedStyle(this.easel.element).color.match(/[\d.]+/g)?.map(Number) ?? [];
    const isDark = red + green + blue > 384 && !printing;
    if (isDark === this.isDark) return;
    this.isDark = isDark;
    this.paint();
  }

  /**
   * @param {Panel} panel
   * @param {Moment} moment
   * @param {number} progress from 0, which shows the map, to 1
   * @returns {boolean} whether the map is out of sight
   */
  show(panel, moment, progress) {
    const { easel, madeFor, shown } = this;
    const opacity = clamp(progress / FADING, 0, 1);
    if (progress !== this.progress || !shown) {
      const fade = (/** @type {HTMLElement} */ { style }, /** @type {number} */ share) =>
        Object.assign(style, { opacity: share < 1 ? share : "", visibility: share ? "" : "hidden" });
      for (const part of this.flatParts) fade(part, 1 - opacity);
      for (const part of [this.raster.canvas, this.front, this.hint]) fade(part, opacity);
    }
    this.progress = progress;
    if (!progress || !easel.size.width) return false;
    const size = [easel.size.width, easel.size.height, easel.density].join();
    if (panel === shown?.panel && size === madeFor.marks) shown.moment = moment;
    else {
      this.shown = undefined;
      this.matchTheme();
      this.shown = { panel, moment, marks: new Marks(this.front, easel, panel, this.description) };
      // In a wide panel, the hint stays near the surface. With words before it had a place, it would jump.
      this.hint.textContent = "drag to turn";
      this.hint.style.marginRight = `${Math.max(0, easel.size.width - 1.4 * easel.size.height) / 2}px`;
      this.madeFor = { marks: size, ground: "", picture: "" };
    }
    this.paint();
    return opacity === 1;
  }

  /** @param {boolean} [rested] Nothing has moved for a while, so there is time for a fine picture. */
  paint(rested = false) {
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = 0;
    const { easel, shown, madeFor, raster, isDark, progress } = this;
    const { surface, shading } = shown?.panel ?? {};
    if (!shown || !surface || !shading || !progress) return;
    const { marks, moment } = shown;
    const way = clamp((progress - FADING) / (1 - FADING), 0, 1);
    const camera = new Camera(marks.area, surface, this.angles ?? surface.camera, way * way * (3 - 2 * way));
    const values = `[${shading.reads.map((name) => moment.values[name])}]`;
    const picture = [values, this.angles, progress].join();
    const moved = picture !== madeFor.picture;
    if (moved || rested) {
      clearTimeout(this.resting);
      this.moving = moved && (progress < 1 || madeFor.picture !== "");
      if (this.moving) this.resting = setTimeout(() => this.paint(true), REST);
    }
    const { pixels, detail } = this.moving ? MOVING : RESTING;
    // A fine grid is kept while the surface only turns, so that its contours hold still.
    if (!shown.ground || values !== madeFor.ground || (rested && shown.ground.rows < detail)) {
      shown.ground = new Ground(marks.area, surface, shading, moment.values, detail);
    }
    const { ground } = shown;
    const { model } = surface;
    const palette = isDark ? model.dark : model.light;
    if (moved || rested || palette !== raster.palette) {
      // Only the pixels that the surface covers cost time, and a wide panel leaves most of them empty.
      const side = Math.min(easel.size.width, 1.25 * easel.size.height);
      const density = Math.min(easel.density, Math.sqrt((2.5 * pixels) / side ** 2));
      raster.paint(ground, camera, { model, palette, density });
    }
    Object.assign(madeFor, { ground: values, picture });
    marks.paintOn({ ground, camera, raster, dimmed: model.dimmed, isDark }, moment, this.moving);
  }
}
