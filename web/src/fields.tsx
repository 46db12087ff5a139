import type { JSX } from "preact";
import { pretty } from "./format";
import { textIn, type Edits, type FormField } from "./schema";
import { Choice, Field } from "./ui";

/** Draws the fields of a schema, filled in with the present value. */
export function Fields({ fields, edits, set }: { fields: FormField[]; edits: Edits; set: (edits: Edits) => void }): JSX.Element {
  return <>{fields.map((field) => <SchemaField key={field.id} field={field} text={textIn(field, edits)} set={(text) => set({ ...edits, [field.id]: text })} />)}</>;
}

function SchemaField({ field, text, set }: { field: FormField; text: string; set: (text: string) => void }): JSX.Element {
  const { schema, type, label } = field;
  const required = field.required && field.path.length > 0;
  const shared = { label, value: text, set, required: required && !field.keepsEmpty };
  const options = schema.enum?.map(pretty) ?? (type === "boolean" ? ["true", "false"] : undefined);
  const rows = type === "integer" || type === "number" ? 0 : type === "array" || type === "object" ? 3 : 1;
  const notes = [
    schema.type && type !== "string" && !options && type,
    required && "required",
    schema.minimum !== undefined && `from ${pretty(schema.minimum)}`,
    schema.maximum !== undefined && `to ${pretty(schema.maximum)}`,
    schema.description,
  ];
  return (
    <div>
      {options ? <Choice {...shared} options={options} none={pretty(schema.default)} /> : <Field {...shared} hint={pretty(schema.default)} rows={rows} />}
      <small class="faint">{notes.filter(Boolean).join(" · ")}</small>
    </div>
  );
}
