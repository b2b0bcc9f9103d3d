import { computed, signal } from "@preact/signals";
import { getConfig, getGrant, patchConfig } from "../api/server";
import type { Config, Grant, Scope, Settings } from "../api/types";

export const connection = signal<"connecting" | "live" | "offline" | "unavailable">("connecting");
/** Why the gateway cannot serve panes, while it is `unavailable`. */
export const outage = signal("");
export const live = computed(() => connection.value === "live");

export const config = signal<Config | null>(null);
export const grant = signal<Grant | null>(null);

/** Whether this device's token has the scope. Until that is known, the server is left to refuse. */
export const allowed = (scope: Scope) => grant.value?.scopes.includes(scope) ?? true;

/** Whether an action may be offered now: nothing is done on state that may be stale. */
export const can = (scope: Scope) => live.value && allowed(scope);

const capabilities = computed(() => config.value?._info.capabilities);

export const hasAgents = computed(
  () => !!config.value?.experimental_agent_workspace_enabled && !!capabilities.value?.agent_context_v1.enabled,
);
export const hasReview = computed(() => hasAgents.value && !!capabilities.value?.agent_review_v1.enabled);
export const hasCreation = computed(() => !!capabilities.value?.tmux_create_v1 && allowed("create"));

let loads = 0;
let newestLoaded = 0;

export async function loadServer() {
  const load = ++loads;
  const loaded = await Promise.all([getConfig(), getGrant()]);
  // Answers can overtake each other.
  if (load < newestLoaded) return;
  newestLoaded = load;
  [config.value, grant.value] = loaded;
}

export async function changeSettings(patch: Partial<Settings>) {
  config.value = await patchConfig(patch);
}
