/**
 * Paint the solid, pixel by pixel, without a graphics card.
 *
 * Each column of pixels shows one straight line on the ground. Walking along it from front to back, ground
 * is in sight only if it appears above all that came before, so every pixel is painted once.
 */

/** @import { Point } from "../figure/area.js" */
/** @import { Camera, Model, Palette } from "./camera.js" */
/** @import { Ground } from "./ground.js" */

const SHADES = 512;
const LINE_OPACITY = 0.36;
/** In CSS pixels: the width of a contour, and that of the solid's shadow. */
const LINE_WIDTH = 0.8;
const FOOT = 7;
/** A step along the ground, in the picture's own pixels. */
const STRIDE = 2.4;

/** @param {string} color */
function channels(color) {
  return [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
}

/**
 * Red, green and blue for each shade of height.
 * @param {Palette} palette
 * @param {number} power
 */
function rampOf({ ground }, power) {
  const stops = ground.map(channels);
  return new Float32Array(3 * (SHADES + 1)).map((_, k) => {
    const place = (Math.floor(k / 3) / SHADES) ** power * (stops.length - 1.000001);
    const [from, to] = [stops[Math.floor(place)][k % 3], stops[Math.floor(place) + 1][k % 3]];
    return from + (place % 1) * (to - from);
  });
}

/** @type {(facing: number) => number} How deep in shadow a face is, given its cosine with the light. */
const shadeOf = (facing) => Math.min(1, 0.85 * (1 - facing));

/**
 * The shade at each point of the grid.
 * @param {Ground} ground
 * @param {Camera} camera
 * @param {number[]} sun along the ground's axes
 * @param {Float32Array} shades
 */
function illuminate({ heights, columns, rows }, camera, [sunX, sunY, sunZ], shades) {
  const rise = camera.rise * camera.lift;
  const [perColumn, perRow] = [(rise * (columns - 1)) / camera.width, (rise * (rows - 1)) / camera.height];
  for (let j = 0, k = 0; j < rows; j++) {
    const down = j > 0 ? 1 : 0;
    const up = j < rows - 1 ? 1 : 0;
    for (let i = 0; i < columns; i++, k++) {
      const left = i > 0 ? 1 : 0;
      const right = i < columns - 1 ? 1 : 0;
      const x = (perColumn * (heights[k + right] - heights[k - left])) / (left + right) || 0;
      const y = (perRow * (heights[k + up * columns] - heights[k - down * columns])) / (down + up) || 0;
      shades[k] = shadeOf((sunZ - x * sunX - y * sunY) / Math.sqrt(1 + x * x + y * y));
    }
  }
}

export class Raster {
  image = new ImageData(1, 1);
  /** The depth of the ground that each pixel shows, column by column. */
  depths = new Float32Array(1);
  shades = new Float32Array(0);
  ramp = new Float32Array(0);
  /** @type {Palette | undefined} */
  palette;
  /** Pixels to a CSS pixel. */
  density = 1;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /**
   * Is ground that appears at this point hidden by nearer ground?
   * @param {Point} point
   * @param {number} depth
   */
  hides({ x, y }, depth) {
    const { density, depths, image: { height } } = this;
    // Looking a little higher keeps a slope that is seen edge on from hiding itself.
    return depths[Math.floor(x * density) * height + Math.floor((y - 2) * density)] < depth - 6;
  }

  /**
   * @param {Ground} ground
   * @param {Camera} camera
   * @param {{model: Model, palette: Palette, density: number}} look
   */
  paint(ground, camera, { model, palette, density }) {
    const { size } = ground.flat;
    const [width, height] = [size.width, size.height].map((side) => Math.max(1, Math.round(side * density)));
    if (width !== this.image.width || height !== this.image.height) {
      this.image = new ImageData(width, height);
      this.depths = new Float32Array(width * height);
      Object.assign(this.canvas, { width, height });
    } else this.image.data.fill(0);
    if (this.shades.length !== ground.heights.length) this.shades = new Float32Array(ground.heights.length);
    if (palette !== this.palette) this.ramp = rampOf(palette, model.ramp);
    this.palette = palette;
    this.density = density;
    this.depths.fill(Infinity);

    const [aside, away, up] = model.sun;
    const sun = [aside * camera.cos + away * camera.sin, away * camera.cos - aside * camera.sin, up];
    illuminate(ground, camera, sun, this.shades);
    this.paintColumns(ground, camera, palette, sun);
    this.pen.putImageData(this.image, 0, 0);
  }

  /**
   * This is one function because it runs for every pixel, where a call costs more than the sums.
   * @param {Ground} ground
   * @param {Camera} camera
   * @param {Palette} palette
   * @param {number[]} sun
   */
  paintColumns({ heights, columns, rows, flat, contours }, camera, palette, sun) {
    const { image, depths, shades, density, ramp } = this;
    const { width, height } = image;
    const pixels = new Uint32Array(image.data.buffer);
    const { cos, sin, base } = camera;
    const [cutRed, cutGreen, cutBlue] = channels(palette.cut);
    const [dimRed, dimGreen, dimBlue] = channels(palette.shadow).map((passed) => 1 - passed / 255);
    const [lineRed, lineGreen, lineBlue] = channels(palette.line);
    const levels = Float64Array.of(-1e9, ...contours.filter((level) => level > 0 && level < 1), 1, 1e9);
    const [scaleX, scaleY] = [width / flat.size.width, height / flat.size.height];
    const [middle, perDepth, perHeight] = [camera.center.y, camera.perDepth, camera.perHeight]
      .map((length) => length * scaleY);
    const [perX, perY] = [(columns - 1.001) / camera.width, (rows - 1.001) / camera.height];
    const halfLine = (LINE_WIDTH * density) / 2 + 0.5;
    const foot = FOOT * density * camera.lift;
    const ceilingShade = 0.42 * shadeOf(sun[2]);
    /** The heights in the column before, which tell how fast the height changes sideways. */
    const beside = new Float32Array(height);
    let band = 0;

    for (let column = 0; column < width; column++) {
      // The line is (x, y) + depth * (sin, cos), from the ground's bottom left.
      const aside = ((column + 0.5) / scaleX - camera.center.x) / camera.zoom;
      const x = camera.width / 2 + aside * cos;
      const y = camera.height / 2 - aside * sin;
      const frontX = ((sin < 0 ? camera.width : 0) - x) / (sin || 1e-12);
      const frontY = ((cos < 0 ? camera.height : 0) - y) / cos;
      const front = Math.max(frontX, frontY);
      const back = Math.min(
        frontX + camera.width / Math.abs(sin || 1e-12),
        frontY + camera.height / Math.abs(cos),
      );
      if (!(back > front)) continue;
      const wallShade = 0.42 * shadeOf(frontX > frontY ? -Math.sign(sin) * sun[0] : -Math.sign(cos) * sun[1]);
      const stride = (back - front) / Math.ceil(((back - front) * camera.zoom * density) / STRIDE);

      /** The next pixel to paint, counting upward, and the highest that the ground has appeared. */
      let row = height - 1;
      let horizon = Infinity;
      let lastZ = NaN;
      let lastTop = NaN;
      let lastShade = NaN;
      let pace = stride;
      /** Where the nearest cut face meets the ground. */
      let rim = NaN;
      for (let depth = front; depth < back + pace / 2; depth += pace) {
        if (depth > back) depth = back;
        const across = Math.abs(x + depth * sin) * perX;
        const along = Math.abs(y + depth * cos) * perY;
        const u = across - (across | 0);
        const v = along - (along | 0);
        const k = (along | 0) * columns + (across | 0);
        const near = heights[k] + u * (heights[k + 1] - heights[k]);
        const z = near +
          v * (heights[k + columns] + u * (heights[k + columns + 1] - heights[k + columns]) - near);
        if (Number.isNaN(z) !== Number.isNaN(lastZ) && depth > front) {
          // The edge of a hole would be jagged, so go back and approach it in small steps.
          const hasty = pace === stride;
          pace = hasty ? stride / 8 : stride;
          if (hasty) {
            depth -= stride;
            continue;
          }
        }
        const top = middle - perDepth * depth - perHeight * (z > 1 ? 1 : z);
        const nearShade = shades[k] + u * (shades[k + 1] - shades[k]);
        const farShade = shades[k + columns] + u * (shades[k + columns + 1] - shades[k + columns]);
        const shade = nearShade + v * (farShade - nearShade);

        if (top < horizon) {
          // Where the ground begins, at its edge or behind a hole, its cut face is in sight.
          const isWall = Number.isNaN(lastZ);
          const bottom = isWall ? middle - perDepth * depth + perHeight * base : lastTop;
          const fromZ = isWall ? -base : lastZ;
          const perRow = ((isWall && z > 1 ? 1 : z) - fromZ) / (bottom - top);
          const shadePerRow = (shade - lastShade) / (bottom - top);
          if (isWall) {
            rim ||= top;
            // A soft shadow at its foot sets the solid on the page.
            for (row = Math.min(row, Math.floor(bottom + foot)); row + 0.5 > bottom; row--) {
              pixels[row * width + column] = (36 * (1 - (row + 0.5 - bottom) / (foot + 0.5)) ** 2) << 24;
            }
          }
          for (; row + 0.5 >= top && row >= 0; row--) {
            const risen = bottom - row - 0.5;
            const here = fromZ + perRow * risen;
            let red = cutRed;
            let green = cutGreen;
            let blue = cutBlue;
            let dark = wallShade;
            let line = 0;
            if (isWall) {
              dark += 0.16 * (1 - here);
            } else {
              dark = ceilingShade;
              if (here < 1) {
                const at = 3 * ((here * SHADES) | 0);
                red = ramp[at];
                green = ramp[at + 1];
                blue = ramp[at + 2];
                dark = lastShade + shadePerRow * risen;
              }
              while (here > levels[band + 1]) band++;
              while (here < levels[band]) band--;
              const gap = Math.min(here - levels[band], levels[band + 1] - here);
              const sideways = here - beside[row] || 0;
              const steepness = sideways * sideways + perRow * perRow;
              if (gap * gap < halfLine * halfLine * steepness) {
                line = LINE_OPACITY * Math.min(1, halfLine - gap / Math.sqrt(steepness));
              }
            }
            beside[row] = isWall ? NaN : here;
            red *= 1 - dimRed * dark;
            green *= 1 - dimGreen * dark;
            blue *= 1 - dimBlue * dark;
            pixels[row * width + column] = (red + (lineRed - red) * line) |
              ((green + (lineGreen - green) * line) << 8) |
              ((blue + (lineBlue - blue) * line) << 16) | (255 << 24);
            depths[column * height + row] = depth;
          }
          horizon = top;
        }
        lastZ = z;
        lastTop = top;
        lastShade = shade;
      }
      // The rim would be a staircase, so the pixel that it crosses mixes the colors above and below.
      if (rim > horizon + 2 && rim > 1 && rim < height - 1) {
        const at = 4 * (Math.floor(rim) * width + column);
        const { data } = image;
        for (let c = at; c < at + 3; c++) {
          data[c] = data[c + 4 * width] + (rim % 1) * (data[c - 4 * width] - data[c + 4 * width]);
        }
      }
      // The skyline seldom ends on a pixel's edge, so the two pixels around it share its color.
      const last = (row + 1) * width + column;
      const covered = row + 1 - horizon;
      if (row >= 0 && row < height - 1 && Math.abs(covered) <= 0.5) {
        const alpha = 255 * (covered > 0 ? covered : 1 + covered);
        pixels[covered > 0 ? last - width : last] = (pixels[last] & 0xffffff) | (alpha << 24);
      }
    }
  }
}
