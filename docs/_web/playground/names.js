/** What the playground's page calls the reader's own parts of the race. */

export const LANDSCAPE = "your function";
export const RULE = "your rule";
/** The id of the saved edit that puts the reader's function into the page's notebook. */
export const GROUND = "ground";
