import type { JSX } from "preact";
import { go, link, type Route } from "../address";
import { del } from "../api";
import { ChangeButton, useChange, useDraft, useRead } from "../data";
import { documentPath, latest, refusal, settle, shelfPath, store, type Shelved } from "../evals/stored";
import { when } from "../format";
import { fill, Variables, variablesIn, type Prompt, type Values } from "../template";
import type { Doc } from "../types";
import { Await, Beside, Block, Diff, Field, Form, Page } from "../ui";

export function Prompts({ route }: { route: Route }): JSX.Element {
  const prompts = useRead<Shelved<Prompt>>(shelfPath("prompts"));
  return (
    <Page title="Prompt library" about="Every saved version is kept. Write {{name}} for a part to fill in.">
      <Await for={prompts}>
        {({ documents }) => {
          const doc = documents.find((d) => d.name === route.id);
          const items = documents.map((d) => ({ href: link("prompts", d.name), title: d.name, note: `version ${d.value.versions.length}`, current: d === doc }));
          return <Beside add={<a class="button" href={link("prompts")}>New prompt</a>} items={items}><Editor key={route.id} id={route.id} doc={doc} /></Beside>;
        }}
      </Await>
    </Page>
  );
}

function Editor({ id, doc }: { id: string; doc?: Doc<Prompt> }): JSX.Element {
  const versions = doc?.value.versions ?? [];
  const draft = useDraft(`prompts/${id}`, { name: id, text: versions.at(-1)?.text ?? "", note: "" });
  const values = useDraft<Values>(`variables/${id}`, {});
  const { name, text, note } = draft.value;
  const edit = (changes: Partial<typeof draft.value>): void => draft.set((now) => ({ ...now, ...changes }));
  const save = useChange(async () => {
    const old = await latest<Prompt>("prompts", name);
    if (old && !doc) throw refusal(`There is already a prompt named ${name}.`, "Choose another name.");
    if (old && old.revision !== doc?.revision) throw refusal(`${name} was changed elsewhere, so nothing was saved.`, "Look at its newest version, and save again.");
    await store("prompts", name, old?.revision ?? 0, { versions: [...versions, { text, note, saved: new Date().toISOString() }] });
    settle(draft);
    go("prompts", name);
  }, { done: `Saved version ${versions.length + 1} of ${name}.` });
  const remove = useChange(async () => {
    await del(documentPath("prompts", name));
    draft.discard();
    values.discard();
    go("prompts");
  }, { done: `Deleted ${name}.` });
  const editFrom = (older: string): void => {
    const isSaved = versions.some((version) => version.text === text);
    if (isSaved || confirm("Replace the text that you have not saved?")) edit({ text: older });
  };
  return (
    <>
      <Form class="card stack" submit={save.run}>
        {doc ? <h2>{name}</h2> : <Field label="Name" required value={name} set={(typed) => edit({ name: typed })} />}
        <Field label="Prompt" required rows={6} value={text} set={(typed) => edit({ text: typed })} />
        <Field label="Note" hint="What changed, and why" value={note} set={(typed) => edit({ note: typed })} />
        <div class="row">
          <ChangeButton change={save} submit class="primary" disabled={text === versions.at(-1)?.text}>Save version {versions.length + 1}</ChangeButton>
          {doc && <a class="button" href={link("compare", "", { prompt: name })}>Compare in A/B</a>}
          <span class="grow" />
          {draft.dirty && <button type="button" onClick={() => confirm("Discard your changes?") && draft.discard()}>Discard changes</button>}
          {doc && <button type="button" disabled={remove.busy} onClick={() => confirm(`Delete ${name} and all its versions?`) && remove.run()}>Delete</button>}
        </div>
      </Form>
      {variablesIn(text).length > 0 && (
        <div class="card stack">
          <div class="row"><Variables text={text} values={values.value} set={values.set} /></div>
          <Block label="Filled in" text={fill(text, values.value)} />
        </div>
      )}
      {versions.map((version, i) => (
        <div key={i} class="card stack">
          <div class="row">
            <b>Version {i + 1}</b>
            <span class="grow">{version.note}</span>
            <span class="faint">{when(version.saved)}</span>
            <button onClick={() => editFrom(version.text)}>Edit from this</button>
          </div>
          <Diff before={versions[i - 1]?.text ?? version.text} after={version.text} />
        </div>
      )).reverse()}
    </>
  );
}
