/** The panels of a figure in the page: their canvases, their sizes, and the painters that fill them. */

import { append, findAll } from "./dom.js";
import { Painter } from "./painter.js";

/** @import { Description, Panel } from "./description.js" */
/** @import { Easel, Moment } from "./painter.js" */
/** @import { Surfaces } from "../surface/surface.js" */

/** Paper has about this many dots for each pixel of a plain screen. */
const PRINT_ZOOM = 3;

export class Stage {
  /**
   * Emptied whenever the panels have to be painted from scratch.
   * @type {Painter[]}
   */
  painters = [];
  /** How many times larger than its own size the figure is shown or printed. */
  zoom = 1;
  /** @type {Surfaces | undefined} */
  surfaces;
  /** The surfaces are on their way, so the maps that they will cover stay blank. */
  awaiting = false;

  /**
   * @param {HTMLElement} root
   * @param {Description} description
   * @param {() => void} render
   */
  constructor(root, description, render) {
    this.root = root;
    this.description = description;
    this.render = render;
    /** @type {(Easel & {element: HTMLElement, density: number})[]} */
    this.easels = findAll(root, ".panel").map((element) => {
      const alt = element.dataset.alt ?? element.querySelector("img")?.alt ?? "";
      const canvases = [
        append(element, "canvas", { "aria-hidden": "true" }),
        append(element, "canvas", { role: "img", "aria-label": alt }),
      ];
      return { element, canvases, size: new DOMRect(), density: 1 };
    });
    const observer = new ResizeObserver((entries) => {
      for (const easel of this.easels) {
        const size = entries.find(({ target }) => target === easel.element)?.contentRect ?? easel.size;
        easel.size = new DOMRect(0, 0, Math.round(size.width), Math.round(size.height));
      }
      this.repaint();
    });
    for (const { element } of this.easels) observer.observe(element);
  }

  /** Paint from scratch, with as many pixels as the screen now has. */
  repaint(zoom = this.zoom) {
    this.zoom = zoom;
    for (const easel of this.easels) easel.density = devicePixelRatio * zoom;
    this.painters = [];
    this.render();
  }

  /** Until printing is over, paint each panel at the size of its still. Paper would shrink a larger one's type. */
  print() {
    const { easels, zoom } = this;
    const sizes = easels.map(({ size }) => size);
    this.painters.forEach(({ panel: { frame: { inside: [width, height], margins } } }, k) => {
      const { left, right, top, bottom } = margins;
      easels[k].size = new DOMRect(0, 0, left + width + right, top + height + bottom);
    });
    this.repaint(PRINT_ZOOM / devicePixelRatio);
    addEventListener("afterprint", () => {
      sizes.forEach((size, k) => (easels[k].size = size));
      this.repaint(zoom);
    }, { once: true });
  }

  /**
   * @param {Panel[]} panels
   * @param {Moment} moment
   */
  paint(panels, moment) {
    const { easels, description } = this;
    if (!this.painters.length && easels.every(({ size }) => size.width)) {
      this.painters = easels.map((easel, k) => new Painter(easel, panels[k], description));
      // Paper keeps the shape that was painted, whatever its own layout would be.
      for (const { element, size } of easels) {
        element.style.setProperty("--painted", `${size.width / size.height}`);
      }
      this.root.classList.add("live-on");
    }
    const covered = this.surfaces?.paint(panels, moment) ??
      panels.map(({ surface }) => surface && this.awaiting);
    this.painters.forEach((painter, k) => covered[k] || painter.paint(moment));
  }
}
