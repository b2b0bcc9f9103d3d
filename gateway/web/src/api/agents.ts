import { call, type Input, type Schemas } from "./client";
import type { AgentSession, Decision } from "./types";

/** `crypto.randomUUID` is missing on plain HTTP. */
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");

export const listAgents = (cursor?: string) => call("get", "/api/agents", { query: { cursor, limit: 100 } });

export const getAgent = (id: string) => call("get", "/api/agents/{id}", { path: { id } });

export const getMessages = (id: string, query: Input<"get", "/api/agents/{id}/messages">["query"]) =>
  call("get", "/api/agents/{id}/messages", { path: { id }, query: { ...query, limit: 40 } });

export const getTimeline = (id: string, cursor?: string) =>
  call("get", "/api/agents/{id}/timeline", { path: { id }, query: { cursor } });

export const deleteHistory = (id: string) => call("delete", "/api/agents/{id}/history", { path: { id } });

export const bind = ({ id, binding_revision }: AgentSession, pane_id: string) =>
  call("put", "/api/agents/{id}/binding", {
    path: { id },
    body: { pane_id, expected_binding_revision: binding_revision },
  });

export const unbind = ({ id, binding_revision }: AgentSession) =>
  call("delete", "/api/agents/{id}/binding", { path: { id }, query: { expected_binding_revision: binding_revision } });

export const sendPrompt = (id: string, prompt: string, messageId: string, delivery: "steer" | "queue") =>
  call("post", "/v2/sessions/{id}/prompt", { path: { id }, body: { prompt, messageId, delivery } });

export const getQueue = (id: string) => call("get", "/v2/sessions/{id}/queue", { path: { id } });

/** Drops one message, or all of them. */
export const dropQueued = (id: string, messageId?: string) =>
  call("delete", "/v2/sessions/{id}/queue", { path: { id }, query: { messageId } });

export const abort = (id: string) => call("post", "/v2/sessions/{id}/abort", { path: { id } });

export const getReview = () => call("get", "/api/review");

export const markReviewed = (id: string, snapshot_id: string) =>
  call("put", "/api/agents/{id}/review", { path: { id }, body: { snapshot_id } });

export const patchSchedule = (body: Schemas["ReviewSettingsBody"]) => call("patch", "/api/review/settings", { body });

export const getDecision = (id: string) => call("get", "/api/decisions/{id}", { path: { id } });

export const reply = ({ id, revision, binding_revision, prompt_fingerprint }: Decision, option_id: string) =>
  call("post", "/api/decisions/{id}/reply", {
    path: { id },
    body: {
      option_id,
      idempotency_key: randomId(),
      expected_revision: revision,
      expected_binding_revision: binding_revision,
      prompt_fingerprint,
    },
  });
