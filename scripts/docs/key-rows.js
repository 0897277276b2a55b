import { code } from "./markdown.js";

/** A row of key, default and meaning for each property of a JSON Schema, and for those below it. */
export function keyRows(properties = {}, prefix = "", listed = new Set()) {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const choices = schema.enum && schema.type ? `One of ${schema.enum.map(code).join(", ")}.` : "";
    const isShown = (value) => ["string", "number", "boolean"].includes(typeof value);
    const shownDefault = [schema.default].flat().filter(isShown).map(code).join(", ");
    const row = [code(prefix + key), shownDefault, `${schema.description ?? ""} ${choices}`.trim()];
    const children = schema.properties ?? schema.items?.properties;
    // A block that stands in two places, such as `ssh`, has its keys listed at the first.
    if (!children || listed.has(JSON.stringify(children))) return [row];
    listed.add(JSON.stringify(children));
    return [row, ...keyRows(children, `${prefix}${key}${schema.items ? "[]" : ""}.`, listed)];
  });
}
