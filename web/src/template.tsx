import type { JSX } from "preact";
import { Field } from "./ui";

export interface Prompt {
  versions: { text: string; note: string; saved: string }[];
}

export type Values = Record<string, string>;

const variable = /\{\{\s*([\p{L}\p{M}\p{N}_.-]+)\s*\}\}/gu;

const valueOf = (values: Values, name: string): string => (Object.hasOwn(values, name) && values[name]) || "";

export const variablesIn = (text: string): string[] => [...new Set(Array.from(text.matchAll(variable), (match) => match[1] ?? ""))];

/** Fills in a prompt. A variable without a value stays as it is written. */
export const fill = (text: string, values: Values): string => text.replace(variable, (written, name: string) => valueOf(values, name) || written);

export function Variables({ text, values, set, required }: { text: string; values: Values; set: (values: Values) => void; required?: boolean }): JSX.Element {
  return (
    <>
      {variablesIn(text).map((name) => (
        <Field key={name} label={`{{${name}}}`} required={required} value={valueOf(values, name)} set={(value) => set({ ...values, [name]: value })} />
      ))}
    </>
  );
}
