import { useChat } from "@ai-sdk/react";
import { getToolName, isToolUIPart, lastAssistantMessageIsCompleteWithApprovalResponses, type UIMessage } from "ai";
import { createRoot } from "react-dom/client";

// The chat's id is the thread's. It is kept in the address, so a reload goes on with the conversation.
location.hash ||= crypto.randomUUID();
const id = location.hash.slice(1);
const thread = `/api/chat/${encodeURIComponent(id)}`;

type Decide = (response: { id: string; approved: boolean }) => void;

function Part({ part, decide }: { part: UIMessage["parts"][number]; decide?: Decide }) {
  if (part.type === "text") {
    return <p>{part.text}</p>;
  }
  if (!isToolUIPart(part)) {
    return null;
  }
  return (
    <p>
      <code>
        {getToolName(part)} {JSON.stringify(part.input)}
      </code>{" "}
      {part.state === "approval-requested" && decide && (
        <>
          <button name="approve" onClick={() => decide({ id: part.approval.id, approved: true })}>
            Approve
          </button>{" "}
          <button name="reject" onClick={() => decide({ id: part.approval.id, approved: false })}>
            Reject
          </button>
        </>
      )}
    </p>
  );
}

function Chat({ history }: { history: UIMessage[] }) {
  const { messages, status, error, sendMessage, addToolApprovalResponse } = useChat({
    id,
    messages: history,
    resume: true,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  const busy = status === "submitted" || status === "streaming";
  return (
    <>
      {messages.map((message) => (
        <article key={message.id} className={message.role}>
          {message.parts.map((part, index) => (
            // An approval that is still open is repeated in the latest message.
            <Part key={index} part={part} decide={message === messages.at(-1) ? addToolApprovalResponse : undefined} />
          ))}
        </article>
      ))}
      {error && <p role="alert">{error.message}</p>}
      <form action={(form) => void sendMessage({ text: String(form.get("text")) })}>
        <input name="text" aria-label="Message" autoComplete="off" required />
        {busy ? (
          <button type="button" name="stop" onClick={() => void fetch(`${thread}/stop`, { method: "POST" })}>
            Stop
          </button>
        ) : (
          <button name="send">Send</button>
        )}
      </form>
    </>
  );
}

const history: UIMessage[] = await (await fetch(`${thread}/messages`)).json();
createRoot(document.getElementById("chat")!).render(<Chat history={history} />);
