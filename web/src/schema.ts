import { parse } from "./api";
import { pretty } from "./format";
import type { Schema } from "./types";

// A form is a value with edits over it. What a person does not touch is sent on exactly as it came.

/** The text of each field that has been changed, by the field's id. */
export type Edits = Record<string, string>;

export interface FormField {
  id: string;
  label: string;
  path: string[];
  schema: Schema;
  type?: string;
  required: boolean;
  /** Set if empty text is an empty string. Otherwise it leaves the field out. */
  keepsEmpty: boolean;
  present: unknown;
}

const isRawJSON = (JSON as { isRawJSON?: (value: unknown) => boolean }).isRawJSON ?? (() => false);

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isRawJSON(value);

const member = (value: unknown, name: string): unknown => (isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined);

function typeOf(schema: Schema, value: unknown): string | undefined {
  const declared = [schema.type].flat().find((type) => type && type !== "null");
  if (declared || value == null) return declared;
  return isRawJSON(value) ? "integer" : Array.isArray(value) ? "array" : typeof value;
}

/** Objects that are nested more deeply than this, and those with more members, are edited as JSON. */
const [deepest, widest] = [4, 100];

/** Returns a field for each leaf that the schema describes or the value has. */
export function fieldsOf(schema: Schema, value: unknown, label: string, path: string[] = [], required = true): FormField[] {
  const names = [...new Set([...Object.keys(schema.properties ?? {}), ...Object.keys(isObject(value) ? value : {})])];
  if ((names.length > 0 || schema.properties) && names.length <= widest && path.length < deepest) {
    return names.flatMap((name) => {
      const below = member(schema.properties, name);
      return fieldsOf(isObject(below) ? below : {}, member(value, name), label, [...path, name], required && !!schema.required?.includes(name));
    });
  }
  const type = typeOf(schema, value);
  const keepsEmpty = type === "string" && (required || typeof value === "string") && !schema.enum;
  return [{ id: JSON.stringify(path), label: path.join(" › ") || label, path, schema, type, required, keepsEmpty, present: value }];
}

export const textIn = (field: FormField, edits: Edits): string => edits[field.id] ?? (field.present == null ? "" : pretty(field.present));

function read(field: FormField, text: string): unknown {
  const option = field.schema.enum?.find((value) => pretty(value) === text);
  if (option !== undefined) return option;
  if (text === "") return field.keepsEmpty ? "" : undefined;
  if (field.type === "string") return text;
  try {
    return parse(text);
  } catch {
    if (!field.type) return text;
    const numeric = field.type === "integer" || field.type === "number";
    throw new Error(numeric ? `${field.label} must be a number, such as 1250 or 12.5.` : `${field.label} must be a JSON ${field.type}.`);
  }
}

function withLeaf(value: unknown, [name, ...rest]: string[], leaf: unknown): unknown {
  return name === undefined ? leaf : { ...(isObject(value) && value), [name]: withLeaf(member(value, name), rest, leaf) };
}

export const changedFields = (fields: FormField[], edits: Edits): FormField[] => fields.filter((field) => textIn(field, edits) !== textIn(field, {}));

/** Returns the value with the edits made. It throws if a field's text does not fit its type. */
export function edited(value: unknown, fields: FormField[], edits: Edits): unknown {
  return changedFields(fields, edits).reduce((whole, field) => withLeaf(whole, field.path, read(field, textIn(field, edits))), value);
}
