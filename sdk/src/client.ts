import { VmuxError } from "./error.js";
import { type EventOptions, EventStream } from "./events.js";
import { Http, type Input } from "./http.js";
import { retry } from "./retry.js";
import type { components, paths } from "./generated.js";

type Body<P extends keyof paths> = NonNullable<Input<"post", P>["body"]>;

interface Page<T> {
  items: T[];
  cursor: { next: string | null };
}

/** Seconds that one request waits. Node's `fetch` and most proxies give up on a much longer one. */
const WAIT_ROUND = 25;

/** A vmux server. The common calls have methods; `call` reaches every route. */
export class Vmux extends Http {
  /** Resolves once subscribed. The stream reconnects and resumes until it is closed or its token is refused. */
  events(options: EventOptions = {}): Promise<EventStream> {
    return EventStream.open(this, options);
  }

  readonly panes = {
    list: async () => (await this.call("get", "/v2/panes")).items,
    select: (body: Body<"/api/select">) => this.call("post", "/api/select", { body }),
    text: (body: Body<"/api/text">) => this.call("post", "/api/text", { body }),
    key: (body: Body<"/api/key">) => this.call("post", "/api/key", { body }),
  };

  readonly sessions = {
    list: () => everyPage((cursor) => this.call("get", "/v2/sessions", { query: { cursor } })),
    get: (id: string) => this.call("get", "/v2/sessions/{id}", { path: { id } }),
    /** If the answer is lost, it asks again with the same `requestId`, and gets the agent that has started. */
    create: async ({ directory, ...wanted }: { directory: string } & Body<"/v2/sessions">) => {
      const input = { query: { directory }, body: { ...wanted, requestId: wanted.requestId ?? randomId() } };
      try {
        return await this.call("post", "/v2/sessions", input);
      } catch (error) {
        // vmux's own 503 can mean that the agent exits at once, which more tries would not cure.
        if (!(error instanceof VmuxError && error.retryable && ["network", "http"].includes(error.code))) throw error;
        return this.call("post", "/v2/sessions", { ...input, idempotent: true });
      }
    },
    delete: (id: string) => this.call("delete", "/v2/sessions/{id}", { path: { id } }),
    abort: (id: string) => this.call("post", "/v2/sessions/{id}/abort", { path: { id } }),
    queue: (id: string) => this.call("get", "/v2/sessions/{id}/queue", { path: { id } }),

    /** Oldest first. */
    messages: (id: string) =>
      everyPage((cursor) =>
        this.call("get", "/v2/sessions/{id}/messages", { path: { id }, query: { order: "asc", cursor } }),
      ),

    /** Resolves with the `messageId` once vmux has stored the prompt. That id makes every retry harmless. */
    prompt: async (id: string, prompt: Body<"/v2/sessions/{id}/prompt">): Promise<string> => {
      const body = { ...prompt, messageId: prompt.messageId ?? randomId() };
      await this.call("post", "/v2/sessions/{id}/prompt", { path: { id }, body, idempotent: true });
      return body.messageId;
    },

    /** Resolves when the session is idle, blocked, failed or offline. Only `signal` limits the wait. */
    wait: async (id: string, signal?: AbortSignal) => {
      const input = { path: { id }, query: { timeout: WAIT_ROUND }, signal, idempotent: true };
      for (;;) {
        const result = await this.call("post", "/v2/sessions/{id}/wait", input);
        if (result.outcome !== "timeout") return result;
      }
    },
  };

  readonly permissions = {
    list: async (sessionId?: string) =>
      (await this.call("get", "/v2/interactions/permissions", { query: { sessionId } })).items,

    /** An id names one occurrence of one dialog, so a retry cannot answer another. */
    reply: async (id: string, reply: components["schemas"]["PermissionAnswer"]): Promise<void> => {
      let mayHaveArrived = false;
      const attempt = async () => {
        try {
          await this.call("post", "/v2/interactions/permissions/{id}/reply", { path: { id }, body: { reply } });
        } catch (error) {
          if (!(error instanceof VmuxError)) throw error;
          // For `always`, 409 can also mean that the dialog has no such option.
          const isClosed = error.status === 404 || (error.status === 409 && reply !== "always");
          if (isClosed && mayHaveArrived) return;
          mayHaveArrived ||= error.status !== 429;
          throw error;
        }
      };
      await retry(attempt, this.retryForMs);
    },
  };

  readonly questions = {
    list: async (sessionId?: string) =>
      (await this.call("get", "/v2/interactions/questions", { query: { sessionId } })).items,
    /** One list for each question, of labels or free text. */
    reply: (id: string, answers: string[][]) =>
      this.call("post", "/v2/interactions/questions/{id}/reply", { path: { id }, body: { answers } }),
    reject: (id: string) => this.call("post", "/v2/interactions/questions/{id}/reject", { path: { id } }),
  };
}

async function everyPage<T>(load: (cursor?: string) => Promise<Page<T>>): Promise<T[]> {
  const items: T[] = [];
  for (let page = await load(); ; page = await load(page.cursor.next)) {
    items.push(...page.items);
    if (page.cursor.next === null) return items;
  }
}

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
