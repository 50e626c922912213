/** What the playground has beyond any live figure: "Tune for me", and the reader's own function and rule. */

import { append, find, say } from "../../../src/momentum_explained/web/figure/dom.js";
import { savedEdit, savedEdits, saveEdit } from "../editor/saved.js";
import { lazy } from "../lazy.js";
import { GROUND, LANDSCAPE, RULE } from "./names.js";
import { tune } from "./tuning.js";

/** @import { Figure } from "../../../src/momentum_explained/web/figure/figure.js" */
/** @import { Own } from "./own.js" */

const FORM = `<form novalidate>
<label class="formula">f(x, y) =
  <input name="formula" value="(x^2 + y - 11)^2 + (x + y^2 - 7)^2"
    autocomplete="off" autocapitalize="off" spellcheck="false"></label>
<label>for x and y within ±<input name="reach" value="5" inputmode="decimal" autocomplete="off"></label>
<button>Race on it</button><p role="status"></p></form>`;
const FUNCTION_WAITS = "The race does not use your saved function until you press “Race on it”.";
const RULE_WAITS = "The race does not use your saved rule until you open it and press “Run”.";

const root = /** @type {HTMLElement & {figure: Figure}} */ (find(document.body, ".live", HTMLElement));
const fold = find(document.body, "#own-function", HTMLDetailsElement);
find(fold, "p", HTMLElement).insertAdjacentHTML("afterend", FORM);
const form = find(fold, "form", HTMLFormElement);

/** @type {Own | undefined} */
let own;

/** @param {string} text */
function sayInForm(text) {
  find(form, "[role=status]", HTMLElement).textContent = text;
}

/** @param {(own: Own) => unknown} action */
async function withOwn(action, report = sayInForm) {
  try {
    const { Own } = await lazy(() => import("./own.js"));
    action(own ??= new Own(root.figure, form));
  } catch (error) {
    report(/** @type {Error} */ (error).message);
  }
}

const inputs = [...form.querySelectorAll("input")];
const isChanged = () => inputs.some((input) => input.value !== input.defaultValue);
for (const input of inputs) {
  const { name, defaultValue: original } = input;
  input.value = savedEdit(name)?.code ?? original;
  input.addEventListener("input", () => {
    saveEdit(name, input.value === original ? null : { original, code: input.value });
    if (!isChanged()) saveEdit(GROUND, null);
  });
}
// Using what is saved would take Python, which loads only when the reader asks.
const hasFunction = isChanged();
const hasRule = [...savedEdits().keys()].some((id) => id.startsWith("cell-"));
if (hasFunction) sayInForm(FUNCTION_WAITS);
let reminder = "";
root.addEventListener("live:change", () => {
  const { values, results, message } = root.figure;
  const racesRule = results.some(({ run, hidden }) => run.label === RULE && !hidden);
  const before = reminder;
  reminder = [
    hasFunction && values.landscape === LANDSCAPE && !own?.code.ground && FUNCTION_WAITS,
    hasRule && racesRule && !own?.code.rule && RULE_WAITS,
  ].filter(Boolean).join(" ");
  if (reminder || message.textContent === before) say(message, reminder);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  withOwn((own) => own.takeFunction());
});
document.addEventListener("cell:ran", (event) => {
  const { target, detail } = /** @type {CustomEvent<{code: string}>} */ (event);
  withOwn(
    (own) => own.takeRule(/** @type {Element} */ (target), detail.code),
    (text) => root.figure.say(text),
  );
});

const button = append(find(root, ".live-extra", HTMLElement), "button", { type: "button" });
button.textContent = "Tune for me";
button.addEventListener("click", async () => {
  if (button.ariaDisabled) return;
  // A disabled button would drop the keyboard's focus.
  Object.assign(button, { ariaDisabled: "true", textContent: "Tuning…" });
  await tune(root.figure);
  Object.assign(button, { ariaDisabled: null, textContent: "Tune for me" });
});
