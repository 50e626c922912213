/** The page's notebook, with the reader's edits in it. */

import { originalOf, pageCells } from "../python/cells.js";
import { adoptEdits } from "./editions.js";
import { make } from "./elements.js";
import { savedEdits } from "./saved.js";

/**
 * @typedef {object} NotebookCell
 * @property {string} id
 * @property {string} cell_type
 * @property {string} source
 * @property {{jupyter?: unknown, exercise?: {id: string, then: string}}} metadata
 * @property {unknown[]} [outputs]
 */

/**
 * @param {NotebookCell[]} notebook is changed in place
 * @param {import("../python/cells.js").Cell[]} cells
 * @param {Map<string, import("./saved.js").Edit>} edits
 */
function putEdits(notebook, cells, edits) {
  const free = notebook.filter(({ cell_type }) => cell_type === "code");
  /** @type {(target: NotebookCell, source: string) => void} */
  const put = (target, source) => {
    Object.assign(target, { source, outputs: [] });
    delete target.metadata.jupyter; // The reader's own code is not folded away.
  };

  for (const cell of cells) {
    // Two cells may have the same code, so each takes its own off the list, whether it is edited or not.
    const targets = cell.parts.flatMap((part) => {
      const place = free.findIndex(({ source }) => source === part);
      return place < 0 ? [] : free.splice(place, 1);
    });
    const edit = edits.get(cell.id);
    const fence = notebook.find(({ source }) =>
      cell.kind === "examples" && source.includes(originalOf(cell))
    );
    if (edit && targets.length) {
      put(targets[0], edit.code);
      for (const other of targets.slice(1)) notebook.splice(notebook.indexOf(other), 1);
    } else if (edit && fence) fence.source = fence.source.replace(originalOf(cell), () => edit.code);
    else continue;
    edits.delete(cell.id);
  }

  for (const [id, { original, code }] of edits) {
    const exercise = free.find(({ metadata }) => metadata.exercise?.id === id);
    if (exercise) {
      put(exercise, `${code.trimEnd()}\n\n\n${exercise.metadata.exercise?.then}`);
      continue;
    }
    const isPython = id.startsWith("cell-");
    // A form may stand for one line of a cell. A cell's own edit must not land in another that has its line.
    const holder = !isPython && original &&
      notebook.find(({ cell_type, source }) => cell_type === "code" && source.split("\n").includes(original));
    if (holder) {
      put(holder, holder.source.split("\n").map((line) => line === original ? code : line).join("\n"));
      continue;
    }
    // As text, since code without its place might stop "Run All Cells".
    const fence = "`".repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    const source = `You also wrote this in the page${isPython ? "" : `, as the ${id}`}:\n\n${fence}${
      isPython ? "python" : ""
    }\n${code}\n${fence}`;
    notebook.push({ id: `edit-${notebook.length}`, cell_type: "markdown", metadata: {}, source });
  }
}

/** @param {string} address of the built notebook */
export async function downloadNotebook(address) {
  const [cells, notebook] = await Promise.all([
    pageCells(),
    fetch(address).then((response) => response.json()),
  ]);
  // The first cell installs the package from this site, whose address the build may not have known.
  const [first] = notebook.cells;
  first.source = first.source.replace("path/to/the/site/", () => new URL("../../..", import.meta.url).href);
  adoptEdits(cells);
  putEdits(notebook.cells, cells, savedEdits());
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  make("a", { href: URL.createObjectURL(file), download: address.split("/").pop() }).click();
}
