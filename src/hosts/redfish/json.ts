// BMCs leave out fields, null them and change their types, so every read tolerates that.

export function at(json: unknown, ...path: string[]): unknown {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), json);
}

export function textAt(json: unknown, ...path: string[]): string | undefined {
  const value = at(json, ...path);
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function numberAt(json: unknown, ...path: string[]): number | undefined {
  const value = at(json, ...path);
  return typeof value === "number" ? value : undefined;
}

export function listAt(json: unknown, ...path: string[]): unknown[] {
  const value = at(json, ...path);
  return Array.isArray(value) ? value : [];
}

export function keysAt(json: unknown, ...path: string[]): string[] {
  const value = at(json, ...path);
  return isObject(value) ? Object.keys(value) : [];
}

export function linkAt(json: unknown, ...path: string[]): string | undefined {
  return textAt(json, ...path, "@odata.id");
}

export function linksAt(json: unknown, ...path: string[]): string[] {
  return listAt(json, ...path).flatMap((member) => linkAt(member) ?? []);
}

export function actionAt(json: unknown, name: string): string | undefined {
  return textAt(json, "Actions", name, "target");
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
