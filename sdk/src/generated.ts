// Generated from docs/openapi.json by `npm run generate`. Do not edit.

export interface paths {
    "/api/agents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Agent sessions, most recently updated first. */
        get: operations["list_agents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/agents/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One agent session. */
        get: operations["get_agent"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/agents/{id}/binding": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Says which pane runs a session. */
        put: operations["bind_agent"];
        post?: never;
        /** Takes a session off its pane, until the evidence is next weighed. */
        delete: operations["unbind_agent"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/agents/{id}/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Delete a session's messages, snapshots, decisions and baselines. The agent's own log is untouched. */
        delete: operations["delete_agent_history"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/agents/{id}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A session's visible messages. The first page is the newest, and each page runs oldest to newest. */
        get: operations["list_agent_messages"];
        put?: never;
        /** Sends a message to a confirmed session that is idle. */
        post: operations["send_agent_message"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/agents/{id}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A session, and what changed since its last visit. */
        get: operations["get_agent_resume"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/agents/{id}/review": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Acknowledge a session's work up to a snapshot. An advance restarts the timer. */
        put: operations["mark_agent_reviewed"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/agents/{id}/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The changes of one session's context, newest first, each with the context. */
        get: operations["get_agent_timeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/agents/{id}/visit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Move the baseline of `resume` forward. */
        put: operations["mark_agent_visited"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/broadcast": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Type the same text into several panes. */
        post: operations["broadcast"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/config": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The live settings, and in `_info` what this server is and can do. */
        get: operations["get_config"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Change some of the live settings, and save them. A bad value changes nothing. */
        patch: operations["patch_config"];
        trace?: never;
    };
    "/api/decisions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Verified decisions, most recently updated first. */
        get: operations["list_decisions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/decisions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One verified decision. */
        get: operations["get_decision"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/decisions/{id}/reply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Chooses one option, if the agent still shows that question. */
        post: operations["reply_to_decision"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/draft": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send or clear the draft in an agent's composer. */
        post: operations["resolve_draft"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/images": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Store an image of at most 20 MiB for 24 hours. */
        post: operations["upload_image"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/key": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Press a named key. */
        post: operations["send_key"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/panes/lifecycle": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A pane's lifecycle, with its evidence and latest transitions. */
        get: operations["get_lifecycle"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/panes/lifecycle/acknowledge": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Turn `done` into `idle`. */
        put: operations["acknowledge_lifecycle"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/push/register": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Register an iOS device. It is accepted before APNs is configured. */
        post: operations["register_apns"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/push/unregister": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Forget an iOS device. */
        post: operations["unregister_apns"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/review": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What needs a look, most urgent first. Reading it acknowledges nothing. */
        get: operations["get_review"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/review/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Batch alerts into one digest per interval, or stop doing so. */
        patch: operations["patch_review_settings"];
        trace?: never;
    };
    "/api/select": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Choose an option of the menu now showing. */
        post: operations["select_option"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The clients that have a stream open. */
        get: operations["list_connections"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/sessions/kill": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End one client's stream. A WebSocket closes with code 4001. */
        post: operations["kill_connection"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/star": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Star a target, or take its star away. */
        post: operations["star"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/state": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every listed pane, with its text. */
        get: operations["state"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/text": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Type text. 409 where an agent's menu would take it as an answer. */
        post: operations["send_text"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The changes of every session's context, newest first. */
        get: operations["get_timeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tmux/create": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Create a session, window or pane, without moving any attached client. */
        post: operations["create_pane"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tmux/creation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether panes can be created, where, and with which runtimes. */
        get: operations["get_creation"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/tmux/directories": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The directories in one directory under a creation root. */
        get: operations["list_directories"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/usage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Quotas, and today's use. */
        get: operations["get_usage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/usage/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Use by hour, day or month, and the dearest sessions. */
        get: operations["get_usage_history"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/usage/refresh": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Read what is new in the logs, and answer as `GET /api/usage` does. */
        post: operations["refresh_usage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The audit trail, newest first. */
        get: operations["list_audit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/capabilities": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What works on this server now. */
        get: operations["list_capabilities"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The event stream. */
        get: operations["subscribe"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether each process is up. */
        get: operations["get_health"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/interactions/permissions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The permissions being asked. */
        get: operations["list_permissions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/interactions/permissions/{id}/reply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Answers a permission. `always` is 409 unless an option is limited to that command or file. */
        post: operations["reply_to_permission"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/interactions/questions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The questions and plans that wait for an answer. */
        get: operations["list_questions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/interactions/questions/{id}/reject": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Declines to answer. */
        post: operations["reject_question"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/interactions/questions/{id}/reply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Answers every question of a dialog. */
        post: operations["reply_to_question"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What the caller's own token allows. */
        get: operations["get_own_grant"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/meta": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The versions of the API and the server. */
        get: operations["get_meta"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** This document. */
        get: operations["get_openapi"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/pair": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Spend a pairing code for a token. Wrong codes are throttled. */
        post: operations["pair"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/pairings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Mint a single-use code, which a device exchanges for a token as described here. */
        post: operations["create_pairing"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/panes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every listed pane, without its text. */
        get: operations["list_panes"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/plugins": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The agent manifests in force. */
        get: operations["list_plugins"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/push/devices": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The caller's devices; with `admin`, everyone's. */
        get: operations["list_push_devices"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/push/devices/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Remove a device. One that the config names cannot be removed. */
        delete: operations["delete_push_device"];
        options?: never;
        head?: never;
        /** Change what a device is told, and when. */
        patch: operations["patch_push_device"];
        trace?: never;
    };
    "/v2/push/key": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The VAPID public key, which is generated on first use. */
        get: operations["get_push_key"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/push/subscribe": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Subscribe a browser. Repeating it keeps the device and its choices. */
        post: operations["subscribe_push"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/push/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a push now, through every hold, and report what each service answered. */
        post: operations["test_push"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/push/unsubscribe": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End a browser's subscription. */
        post: operations["unsubscribe_push"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/runtime": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The versions of vmux and tmux, the instance's id, and the sandboxes in force. */
        get: operations["get_runtime"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Sessions, most recently updated first. */
        get: operations["list_sessions"];
        put?: never;
        /** Starts an agent in a new pane, and returns once it has come up. */
        post: operations["create_session"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** One session. */
        get: operations["get_session"];
        put?: never;
        post?: never;
        /** Closes the pane of a session that was started through the API. The session's history stays. */
        delete: operations["delete_session"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions/{id}/abort": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Interrupts the running turn, if there is one. Queued prompts stay. */
        post: operations["abort_session"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions/{id}/children": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A session's subagents. */
        get: operations["list_session_children"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions/{id}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A session's visible messages. A child session has none. */
        get: operations["list_session_messages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions/{id}/prompt": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Stores a prompt, which is typed once the session is ready for it. */
        post: operations["prompt_session"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions/{id}/queue": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The prompts that have not been delivered, and why the next one waits. */
        get: operations["get_queue"];
        put?: never;
        post?: never;
        /** Drops every prompt that is not being typed, or one of them. */
        delete: operations["clear_queue"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions/{id}/queue/pop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Drops the prompt that has waited longest. */
        post: operations["pop_queue"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions/{id}/todos": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The agent's own task list, if it keeps one. */
        get: operations["list_session_todos"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/sessions/{id}/wait": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Returns when the session has worked off its queue, needs a person, has failed or has gone. */
        post: operations["wait_for_session"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The named tokens, paired devices among them. */
        get: operations["list_tokens"];
        put?: never;
        /** Create a named token, which can hold no more than the caller's. */
        post: operations["create_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/tokens/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Revoke a token: its streams close, and its queued prompts and push subscriptions are dropped. */
        delete: operations["revoke_token"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v2/tokens/{id}/rotate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give a token a new secret. The id `owner` names the owner's generated token. */
        post: operations["rotate_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ws": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A WebSocket of `hello`, `state` and `config_changed` frames. The token goes in `?token=`. */
        get: operations["socket"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ws/agents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A WebSocket of `hello`, `agent_event`, `ping` and `reset` frames. The token goes in `?token=`. */
        get: operations["agent_socket"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        AcknowledgeBody: {
            /** Format: int64 */
            expected_revision: number;
            id: string;
        };
        AgentCapabilities: {
            association: components["schemas"]["Association"];
            /** @description `idle_only` or `unavailable`. */
            chat_send: string;
            context: string;
            /** @description `verified_terminal` or `open_terminal`. */
            decision_reply: string;
            delivery_ack: string;
            /**
             * Format: double
             * @description Seconds since the log's last record.
             */
            observed_lag: number | null;
            parser_version: string;
            runtime: components["schemas"]["AgentRuntime"];
        };
        /** @description What the log shows of a session's work. Unknown text is empty. */
        AgentContext: {
            blockers: components["schemas"]["Blocker"][];
            completed_items: components["schemas"]["CompletedItem"][];
            current_task: string;
            decisions: components["schemas"]["OpenDecision"][];
            /**
             * Format: double
             * @description Always null.
             */
            estimated_completion: number | null;
            /** @description `ok` or `degraded`. */
            extraction_health: string;
            goal: string;
            /** @description Why the last turn failed. */
            last_error: string | null;
            /** Format: double */
            last_updated: number;
            lifecycle: components["schemas"]["AgentLifecycle"];
            /** @description Absent unless earlier messages are missing. */
            message_history_truncated?: boolean;
            next_action: string;
            progress: components["schemas"]["TaskProgress"] | null;
            /** @description The agent's latest message. */
            progress_summary: string;
            /** @description Field name to the kind of record it came from. */
            provenance: {
                [key: string]: string;
            };
            /** Format: int64 */
            revision: number;
            runtime: components["schemas"]["AgentRuntime"];
            session_id: string;
            /** @description The agent's own task list, if it keeps one. */
            tasks: components["schemas"]["AgentTask"][];
        };
        /** @enum {string} */
        AgentLifecycle: "observing" | "working" | "idle" | "waiting" | "completed" | "error" | "offline";
        AgentPage: {
            agents: components["schemas"]["AgentSession"][];
            next_cursor: string | null;
        };
        /** @enum {string} */
        AgentRuntime: "claude" | "codex";
        /** @description One conversation with an agent CLI. */
        AgentSession: {
            association: components["schemas"]["Association"];
            binding_candidates: components["schemas"]["BindingCandidate"][];
            /**
             * Format: int64
             * @description Rises when the association, the pane, its process or the binding's origin changes.
             */
            binding_revision: number;
            capabilities: components["schemas"]["AgentCapabilities"];
            context: components["schemas"]["AgentContext"];
            /** Format: double */
            created_at: number;
            /** @description The agent's working directory. */
            cwd: string;
            /** @description `ok` or `degraded:<cause>`. */
            extraction_health: string;
            id: string;
            /** Format: double */
            last_event_at: number | null;
            lifecycle: components["schemas"]["AgentLifecycle"];
            /** @description The runtime's own id; empty until it has one. */
            native_session_id: string;
            /** @description Set only when confirmed. */
            pane_id: string | null;
            /** Format: int32 */
            pending_decisions_count: number;
            /**
             * Format: int64
             * @description The context's revision.
             */
            revision: number;
            runtime: components["schemas"]["AgentRuntime"];
            target: string | null;
            title: string;
            /** Format: double */
            updated_at: number;
        };
        AgentTask: {
            id: string;
            status: components["schemas"]["TaskStatus"];
            title: string;
        };
        ApnsRegistered: components["schemas"]["PushInfo"] & {
            new: boolean;
            ok: boolean;
            registered: boolean;
        };
        ApnsRegistration: {
            /** @description Stored, and without effect: APNs text is always generic. */
            contextual?: boolean | null;
            name?: string | null;
            platform?: string | null;
            /** @description The device token, in hex. */
            token: string;
        };
        ApnsToken: {
            token: string;
        };
        ApnsUnregistered: {
            ok: boolean;
            removed: boolean;
        };
        /**
         * @description How sure vmux is of the pane that runs a session. Only a confirmed one takes input.
         * @enum {string}
         */
        Association: "unavailable" | "ambiguous" | "probable" | "confirmed";
        /** @enum {string} */
        AttentionReason: "urgent_decision" | "agent_error" | "extraction_degraded" | "pending_decision" | "terminal_required_decision" | "new_blocker" | "semantic_change";
        /** @description An authenticated change, or a refusal of a known token. */
        AuditEntry: {
            /**
             * Format: int64
             * @description Epoch milliseconds.
             */
            created: number;
            /** Format: int64 */
            id: number;
            method: string;
            pane: string | null;
            path: string;
            session: string | null;
            /**
             * Format: int32
             * @description 499 if the caller hung up first; the change may have been made all the same.
             */
            status: number;
            /** @description The id of the token. */
            subject: string;
        };
        /**
         * @description Where a piece of evidence comes from.
         * @enum {string}
         */
        Authority: "fallback" | "process" | "structured_log" | "terminal_ui" | "terminal_activity" | "user";
        BindBody: {
            /** Format: int64 */
            expected_binding_revision: number;
            pane_id: string;
        };
        /** @description A pane that may run the session. */
        BindingCandidate: {
            /** Format: double */
            confidence: number;
            id: string;
            label: string;
            pane_id: string;
            pane_target: string;
            target: string;
        };
        Blocker: {
            /** Format: double */
            created_at: number;
            id: string;
            /** @description `runtime_plan` or `runtime_task`. */
            source: string;
            title: string;
        };
        BroadcastBody: {
            /** @description True if absent. */
            enter?: boolean | null;
            ids: string[];
            text: string;
        };
        BroadcastResult: {
            /** @description `<id>` for a pane that was not found, else `<id>: <reason>`. */
            errors: string[];
            ok: boolean;
            /** Format: int32 */
            sent: number;
        };
        CacheTokens: {
            /** Format: int64 */
            read: number;
            /** Format: int64 */
            write: number;
        };
        /** @enum {string} */
        CallStatus: "running" | "completed" | "error";
        Capability: {
            enabled: boolean;
            id: string;
            /** @description Why it is not enabled. */
            reason?: string | null;
            version: string;
        };
        ChatAccepted: {
            message: components["schemas"]["ChatMessage"];
        };
        ChatBody: {
            /** @description Repeating one returns the stored message, and sends nothing. */
            client_message_id: string;
            /** Format: int64 */
            expected_binding_revision: number;
            text: string;
        };
        ChatMessage: {
            agent_id: string;
            client_message_id: string | null;
            content: string;
            /** Format: double */
            created_at: number;
            id: string;
            native_event_id: string | null;
            role: components["schemas"]["MessageRole"];
            status: components["schemas"]["MessageStatus"];
            /** Format: double */
            updated_at: number;
        };
        ChildDirectory: {
            name: string;
            path: string;
        };
        ClientUsage: {
            client: string;
            /** Format: double */
            cost: number;
            /** Format: int64 */
            messages: number;
            /** Format: int64 */
            total: number;
            /** Format: int64 */
            unpriced: number;
        };
        Compatibility: {
            minimum_ios_version: string;
            /** Format: int32 */
            protocol_version: number;
        };
        CompletedItem: {
            /** Format: double */
            completed_at: number;
            id: string;
            title: string;
        };
        /** @enum {string} */
        Confidence: "low" | "medium" | "high";
        Config: components["schemas"]["Settings"] & {
            _info: components["schemas"]["ServerInfo"];
        };
        Connection: {
            /**
             * Format: double
             * @description Seconds since it connected.
             */
            age: number;
            id: string;
            ip: string;
            /** @description The id of its token, or `owner`. */
            token_id: string;
            ua: string;
        };
        ConnectionList: {
            sessions: components["schemas"]["Connection"][];
        };
        ContextCapability: {
            chat: string;
            decisions: string;
            /** @description Why the agent routes answer 503 though the workspace is on. */
            degraded_reason: string | null;
            enabled: boolean;
            /** @description `log_observer` or `disabled`. */
            mode: string;
            persistence: string;
            /** Format: int32 */
            retention_days: number;
            runtimes: string[];
            websocket: boolean;
            websocket_path: string | null;
        };
        /** @description How one context differs from an earlier one. A key is absent where nothing changed. */
        ContextDelta: {
            completed?: components["schemas"]["CompletedItem"][];
            current_task_changed?: components["schemas"]["ValueChange"] | null;
            decisions_added?: components["schemas"]["OpenDecision"][];
            decisions_resolved?: components["schemas"]["OpenDecision"][];
            extraction_health_changed?: components["schemas"]["ValueChange"] | null;
            goal_changed?: components["schemas"]["ValueChange"] | null;
            lifecycle_changed?: components["schemas"]["ValueChange"] | null;
            new_blockers?: components["schemas"]["Blocker"][];
            next_action_changed?: components["schemas"]["ValueChange"] | null;
            resolved_blockers?: components["schemas"]["Blocker"][];
        };
        CreatedPane: {
            pane_id: string;
            target: string;
        };
        CreationCapability: {
            enabled: boolean;
            reason: string | null;
            supported: boolean;
            /** Format: int32 */
            version: number;
        };
        CreationOptions: {
            enabled: boolean;
            reason: string | null;
            recent_directories: components["schemas"]["RecentDirectory"][];
            roots: components["schemas"]["CreationRoot"][];
            runtimes: components["schemas"]["CreationRuntime"][];
        };
        CreationRoot: {
            label: string;
            path: string;
        };
        CreationRuntime: {
            available: boolean;
            id: string;
            label: string;
            reason: string | null;
        };
        /** @description A question in the log that was also seen on the agent's screen. */
        Decision: {
            agent_id: string;
            allow_custom: boolean;
            /** Format: int64 */
            binding_revision: number;
            /** Format: double */
            created_at: number;
            description: string;
            id: string;
            kind: components["schemas"]["DecisionKind"];
            /** @description The question takes several options. */
            multi_select: boolean;
            native_event_id: string;
            options: components["schemas"]["DecisionOption"][];
            /** @description SHA-256 of `options` as canonical JSON. */
            options_fingerprint: string;
            priority: components["schemas"]["DecisionPriority"];
            prompt_fingerprint: string;
            /** @description An option's id. */
            recommendation: string | null;
            review_status?: components["schemas"]["ReviewStatus"] | null;
            /**
             * Format: int64
             * @description From 1; rises with each change.
             */
            revision: number;
            status: components["schemas"]["DecisionStatus"];
            title: string;
            /** Format: double */
            updated_at: number;
        };
        DecisionAccepted: {
            decision: components["schemas"]["Decision"];
        };
        /** @enum {string} */
        DecisionKind: "question" | "plan_approval";
        DecisionOption: {
            description: string;
            id: string;
            label: string;
            recommended: boolean;
        };
        DecisionPage: {
            decisions: components["schemas"]["Decision"][];
            next_cursor: string | null;
        };
        /**
         * @description Given by the runtime, never inferred from wording.
         * @enum {string}
         */
        DecisionPriority: "normal" | "low" | "high" | "critical";
        DecisionReplyBody: {
            /** @description Must be empty. `/v2` takes free text. */
            custom_text?: string | null;
            /** Format: int64 */
            expected_binding_revision: number;
            /** Format: int64 */
            expected_revision: number;
            idempotency_key: string;
            option_id: string;
            prompt_fingerprint: string;
        };
        /** @enum {string} */
        DecisionStatus: "pending" | "submitting" | "resolved" | "unknown";
        DirectoryListing: {
            directories: components["schemas"]["ChildDirectory"][];
            parent: string | null;
            path: string;
            root: components["schemas"]["CreationRoot"];
            truncated: boolean;
        };
        Done: {
            /** @description Always true. */
            ok: boolean;
        };
        DraftBody: {
            /** @enum {string} */
            action: "send" | "clear";
            /** @description The draft that the person saw. 409 if it has changed. */
            draft: string;
            id: string;
        };
        DropResult: {
            queue: components["schemas"]["PromptQueue"];
            /** Format: int32 */
            removed: number;
        };
        /**
         * @description What choosing an option does.
         * @enum {string}
         */
        Effect: "choose" | "allow_once" | "allow_always" | "switch_mode" | "reject";
        /** @description `type` tells the kinds apart. Clients must ignore kinds that they do not know. */
        Event: components["schemas"]["EventPayload"] & {
            id: string;
            schemaVersion: string;
            /**
             * Format: int64
             * @description Its place in the durable log; 0 for a transient event, which is never replayed.
             */
            sequence: number;
            source: string;
            subject?: components["schemas"]["EventSubject"];
            /**
             * Format: int64
             * @description Epoch milliseconds.
             */
            timestamp: number;
        };
        EventPayload: {
            data: {
                sessionID: string;
            };
            /** @enum {string} */
            type: "session.created";
        } | {
            /** @description Fetch the session for what changed. */
            data: {
                sessionID: string;
            };
            /** @enum {string} */
            type: "session.updated";
        } | {
            data: {
                sessionID: string;
            };
            /** @enum {string} */
            type: "session.deleted";
        } | {
            /** @description A turn's last text comes before its `idle`. */
            data: {
                sessionID: string;
                status: components["schemas"]["SessionStatus"];
            };
            /** @enum {string} */
            type: "session.status";
        } | {
            data: {
                error: components["schemas"]["SessionError"];
                sessionID: string;
            };
            /** @enum {string} */
            type: "session.error";
        } | {
            data: {
                sessionID: string;
            };
            /** @enum {string} */
            type: "session.queue.updated";
        } | {
            data: {
                info: components["schemas"]["MessageInfo"];
                sessionID: string;
            };
            /** @enum {string} */
            type: "message.updated";
        } | {
            data: {
                part: components["schemas"]["Part"];
                sessionID: string;
            };
            /** @enum {string} */
            type: "message.part.updated";
        } | {
            /** @description A whole block of the agent's text. Transient; its `message.part.updated` follows. */
            data: {
                delta: string;
                field: string;
                messageID: string;
                partID: string;
                partType: string;
                sessionID: string;
            };
            /** @enum {string} */
            type: "message.part.delta";
        } | {
            /** @description `GET /v2/interactions/permissions` says what it is about. */
            data: {
                id: string;
                paneID: string;
                sessionID: string;
            };
            /** @enum {string} */
            type: "permission.asked";
        } | {
            data: {
                /** @description `once`, `always`, `reject`, or `terminal` if the dialog closed in another way. */
                reply: string;
                requestID: string;
                sessionID: string;
            };
            /** @enum {string} */
            type: "permission.replied";
        } | {
            data: components["schemas"]["QuestionRequest"];
            /** @enum {string} */
            type: "question.asked";
        } | {
            data: {
                /** @description What the log records for the question with that id; empty if it was declined or lapsed. */
                answers: string[][];
                requestID: string;
                sessionID: string;
            };
            /** @enum {string} */
            type: "question.replied";
        } | {
            data: {
                /** @description The child session. */
                id: string;
                name: string;
                sessionID: string;
            };
            /** @enum {string} */
            type: "subagent.started";
        } | {
            data: {
                id: string;
                name: string;
                sessionID: string;
                state: components["schemas"]["CallStatus"];
            };
            /** @enum {string} */
            type: "subagent.ended";
        } | {
            /** @description The cursor had expired or was ahead of the log. Fetch everything again; the stream goes on from `cursor`. */
            data: {
                /** Format: int64 */
                cursor: number;
            };
            /** @enum {string} */
            type: "stream.reset";
        } | {
            /** @description Replaces all panes that the client has. It comes first, and again after `pane.unavailable`. */
            data: {
                panes: components["schemas"]["Pane"][];
            };
            /** @enum {string} */
            type: "pane.snapshot";
        } | {
            data: {
                pane: components["schemas"]["Pane"];
            };
            /** @enum {string} */
            type: "pane.updated";
        } | {
            data: {
                id: string;
            };
            /** @enum {string} */
            type: "pane.removed";
        } | {
            /** @description The broker is down, so the client's panes are out of date. */
            data: {
                reason: string;
            };
            /** @enum {string} */
            type: "pane.unavailable";
        } | {
            /** @description The live settings have changed. `GET /api/config` has them. */
            data: Record<string, unknown>;
            /** @enum {string} */
            type: "settings.updated";
        } | {
            /**
             * @description Drop `drop` lines from the top, cut or pad to `length`, then set each changed line. The lines are
             *     the history and the screen, and each begins in the default style.
             */
            data: {
                changes: components["schemas"]["LineChange"][];
                /** Format: int32 */
                cols: number;
                drop: number;
                id: string;
                length: number;
                /** Format: int32 */
                rows: number;
            };
            /** @enum {string} */
            type: "pane.screen";
        };
        EventSubject: {
            id: string;
            /** @description `session`. */
            kind: string;
        };
        /** @description Why a pane might be in a state. */
        Evidence: {
            authority: components["schemas"]["Authority"];
            confidence: components["schemas"]["Confidence"];
            freshness: components["schemas"]["Freshness"];
            /** Format: double */
            observed_at: number;
            reason: string;
            state: components["schemas"]["LifecycleState"];
        };
        /** @description A failure under `/v2`. */
        Failure: {
            /** @description Such as `request.invalid` or `resource.conflict`. */
            code: string;
            details: unknown;
            message: string;
            /** @description The same request may succeed later. */
            retryable: boolean;
        };
        /** @enum {string} */
        Freshness: "fresh" | "aging" | "stale";
        /** @description Who a credential stands for, and what it allows. Times are epoch milliseconds, and null is no limit. */
        Grant: {
            /** Format: int64 */
            created: number;
            /** @description Canonical directories; empty for no limit. */
            directoryPrefixes: string[];
            /** Format: int64 */
            expiresAt: number | null;
            /** @description `owner`, or a named token's id. */
            id: string;
            /** Format: int32 */
            maxInFlight: number | null;
            /**
             * Format: int32
             * @description Live panes that it has created.
             */
            maxSessions: number | null;
            name: string;
            /** Format: int32 */
            requestsPerMinute: number | null;
            scopes: components["schemas"]["Scope"][];
        };
        Health: {
            broker: boolean;
            gateway: boolean;
            /** @description All three are up. */
            healthy: boolean;
            observer: boolean;
        };
        /**
         * @description Why the next prompt waits.
         * @enum {string}
         */
        HoldReason: "busy" | "dialog" | "draft" | "no_composer" | "unbound" | "unconfirmed";
        /** @description Why a pane is taken to run what it does. */
        IdentityEvidence: {
            authority: components["schemas"]["Authority"];
            confidence: components["schemas"]["Confidence"];
            reason: string;
        };
        /** Format: binary */
        ImageBytes: string;
        KeyBody: {
            /** @description A pane's id or target. */
            id: string;
            /** @description One of `_info.allowed_keys`. */
            key: string;
        };
        KillBody: {
            id: string;
        };
        /**
         * @description Protocol 1's closed set. An agent outside it is `generic`, and named by `Pane.agent`.
         * @enum {string}
         */
        Kind: "generic" | "claude-code" | "codex" | "grok" | "opencode" | "antigravity" | "shell";
        Lifecycle: {
            authority: components["schemas"]["Authority"];
            confidence: components["schemas"]["Confidence"];
            /** @description Credible evidence disagrees. */
            conflicted: boolean;
            freshness: components["schemas"]["Freshness"];
            reason: string;
            /**
             * Format: int64
             * @description From 1; rises with each transition or acknowledgement.
             */
            revision: number;
            state: components["schemas"]["LifecycleState"];
            /** Format: double */
            transitioned_at: number;
            /** Format: int32 */
            version: number;
        };
        LifecycleCapability: {
            /** Format: int64 */
            history_limit: number;
            /** Format: int32 */
            version: number;
        };
        LifecycleReport: {
            current: components["schemas"]["Lifecycle"];
            /** @description Oldest first. */
            history: components["schemas"]["Transition"][];
            id: string;
            identity: components["schemas"]["IdentityEvidence"][];
            rejected_evidence: components["schemas"]["Evidence"][];
            winning_evidence: components["schemas"]["Evidence"] | null;
        };
        /** @enum {string} */
        LifecycleState: "unknown" | "blocked" | "error" | "working" | "done" | "idle" | "offline";
        LineChange: {
            index: number;
            /** @description With SGR escapes. */
            line: string;
        };
        MenuOption: {
            /** @description The tick of a multi-select row; null for any other row. */
            checked: boolean | null;
            description: string;
            effect: components["schemas"]["Effect"];
            /** @description Leads to a text field. */
            freeform: boolean;
            /** @description What `select` takes. */
            key: string;
            label: string;
            /** @description Highlighted, or the default. */
            selected: boolean;
        };
        MessageFilters: {
            /** Format: double */
            after: number | null;
            /** Format: double */
            before: number | null;
            q: string | null;
            role: string | null;
        };
        MessageInfo: {
            /** @description The `messageId` of the prompt, if it came through vmux. */
            clientID: string | null;
            id: string;
            role: components["schemas"]["MessageRole"];
            sessionID: string;
            status: components["schemas"]["MessageStatus"];
            time: components["schemas"]["Times"];
        };
        MessagePage: {
            filters: components["schemas"]["MessageFilters"];
            history_truncated: boolean;
            /** @description Oldest first; the first page is the newest. */
            messages: components["schemas"]["ChatMessage"][];
            next_cursor: string | null;
            /**
             * Format: double
             * @description The span of all retained messages, whatever the filters.
             */
            retained_from: number | null;
            /** Format: double */
            retained_to: number | null;
            /** Format: double */
            reviewed_at: number | null;
            /** Format: double */
            reviewed_snapshot_at: number | null;
            reviewed_snapshot_id: string | null;
            /** Format: int64 */
            reviewed_snapshot_sequence: number | null;
        };
        /** @enum {string} */
        MessageRole: "user" | "assistant";
        /** @enum {string} */
        MessageStatus: "observed" | "submitting" | "sent" | "unknown" | "failed";
        Meta: {
            apiVersion: string;
            eventSchemaVersion: string;
            /**
             * Format: int64
             * @description Rises each time the manifests are reloaded.
             */
            generation: number;
            pluginApiVersion: string;
            serverVersion: string;
        };
        ModelUsage: {
            /** Format: double */
            cost: number;
            /** Format: int64 */
            messages: number;
            model: string;
            /** Format: int64 */
            total: number;
            /** Format: int64 */
            unpriced: number;
        };
        /** @enum {string} */
        NamingMode: "session_window_pane" | "session_pane" | "window_pane" | "pane" | "target" | "title" | "window" | "command" | "smart";
        /** @description `runtime` defaults to `shell`. A null `name` is made from the directory's. */
        NewPane: {
            cwd: string;
            name?: string | null;
            runtime?: string | null;
            /** @enum {string} */
            type: "session";
        } | {
            cwd: string;
            name?: string | null;
            parent_session: string;
            runtime?: string | null;
            /** @enum {string} */
            type: "window";
        } | {
            cwd: string;
            parent_pane_id: string;
            runtime?: string | null;
            /** Format: int64 */
            size_percent?: number | null;
            split?: components["schemas"]["Split"] | null;
            /** @enum {string} */
            type: "pane";
        };
        NewSession: {
            /** @description `claude` or `codex`. The default is the first that is installed. */
            agent?: string | null;
            /** @description Makes a retry harmless: while the session's pane lives, the same request gives the same session. */
            requestId?: string | null;
            title?: string | null;
        };
        /** @description A misspelt limit would give a wider token than was meant, so unknown fields are refused. */
        NewToken: {
            directoryPrefixes?: string[];
            /**
             * Format: int64
             * @description Epoch milliseconds.
             */
            expiresAt?: number | null;
            /** Format: int32 */
            maxInFlight?: number | null;
            /** Format: int32 */
            maxSessions?: number | null;
            name?: string | null;
            /** Format: int32 */
            requestsPerMinute?: number | null;
            /** @description If absent: `read` for a token, and all but `admin` for a pairing. */
            scopes?: components["schemas"]["Scope"][] | null;
        };
        OpenDecision: {
            /** Format: double */
            created_at: number;
            /** @description The decision's `native_event_id`. */
            id: string;
            title: string;
        };
        /** @description Pass one as `?cursor=` for the page on that side; null where there is none. */
        PageCursor: {
            next: string | null;
            previous: string | null;
        };
        Page_AuditEntry: {
            cursor: components["schemas"]["PageCursor"];
            items: {
                /**
                 * Format: int64
                 * @description Epoch milliseconds.
                 */
                created: number;
                /** Format: int64 */
                id: number;
                method: string;
                pane: string | null;
                path: string;
                session: string | null;
                /**
                 * Format: int32
                 * @description 499 if the caller hung up first; the change may have been made all the same.
                 */
                status: number;
                /** @description The id of the token. */
                subject: string;
            }[];
        };
        Page_Grant: {
            cursor: components["schemas"]["PageCursor"];
            items: {
                /** Format: int64 */
                created: number;
                /** @description Canonical directories; empty for no limit. */
                directoryPrefixes: string[];
                /** Format: int64 */
                expiresAt: number | null;
                /** @description `owner`, or a named token's id. */
                id: string;
                /** Format: int32 */
                maxInFlight: number | null;
                /**
                 * Format: int32
                 * @description Live panes that it has created.
                 */
                maxSessions: number | null;
                name: string;
                /** Format: int32 */
                requestsPerMinute: number | null;
                scopes: components["schemas"]["Scope"][];
            }[];
        };
        Page_Pane: {
            cursor: components["schemas"]["PageCursor"];
            items: {
                /** @description The id of the manifest that reads this pane. */
                agent: string | null;
                branch: string | null;
                cwd: string;
                /** @description Unsent text in the agent's composer. */
                draft: string | null;
                /** @description What the screen says went wrong, while the status is `error`. */
                error: string | null;
                /** @description `%12`, or `cfg:<target>` for a configured pane that is absent. */
                id: string;
                /**
                 * Format: double
                 * @description When vmux last sent input; 0 for never.
                 */
                interacted: number;
                kind: components["schemas"]["Kind"];
                lifecycle: components["schemas"]["Lifecycle"];
                menu: components["schemas"]["MenuOption"][];
                name: string;
                /** @description The last six lines that are not blank. */
                preview: string[];
                /** @description Part of the prompt is off screen. */
                prompt_clipped: boolean;
                /** @description The command or diff being approved. */
                prompt_detail: string | null;
                /** @description Names one occurrence of one prompt. Pass it to `select` so that no other prompt is answered. */
                prompt_fingerprint: string | null;
                prompt_kind: components["schemas"]["PromptKind"] | null;
                question: string | null;
                repository: string | null;
                starred: boolean;
                status: components["schemas"]["PaneStatus"];
                /** @description `session:window.pane` */
                target: string;
                title: string;
                /**
                 * Format: double
                 * @description When the text last changed, in epoch seconds.
                 */
                updated: number;
                window: string;
            }[];
        };
        Page_PermissionRequest: {
            cursor: components["schemas"]["PageCursor"];
            items: {
                /** @description Part of the dialog is off screen. */
                clipped: boolean;
                /** @description The command or diff. */
                detail: string | null;
                id: string;
                options: components["schemas"]["MenuOption"][];
                paneID: string;
                /** @description The replies that this dialog takes. */
                replies: components["schemas"]["PermissionAnswer"][];
                sessionID: string;
                title: string | null;
            }[];
        };
        Page_QuestionRequest: {
            cursor: components["schemas"]["PageCursor"];
            items: {
                /** @description The id of the first question's decision. */
                id: string;
                kind: components["schemas"]["DecisionKind"];
                questions: components["schemas"]["Question"][];
                sessionID: string;
            }[];
        };
        Page_Session: {
            cursor: components["schemas"]["PageCursor"];
            items: {
                agent: components["schemas"]["AgentRuntime"];
                association: components["schemas"]["Association"];
                directory: string;
                /** @description Why the last turn failed. */
                error: string | null;
                id: string;
                lifecycle: components["schemas"]["AgentLifecycle"];
                /** @description The runtime's own id, once it has one. */
                nativeID: string | null;
                paneID: string | null;
                /** @description Set for a subagent. */
                parentID: string | null;
                status: components["schemas"]["SessionStatus"];
                time: components["schemas"]["Times"];
                title: string;
            }[];
        };
        Page_SessionMessage: {
            cursor: components["schemas"]["PageCursor"];
            items: {
                info: components["schemas"]["MessageInfo"];
                parts: components["schemas"]["Part"][];
            }[];
        };
        Page_Todo: {
            cursor: components["schemas"]["PageCursor"];
            items: {
                content: string;
                id: string;
                status: components["schemas"]["TaskStatus"];
            }[];
        };
        PairBody: {
            code: string;
            /** @description What to call this device. */
            name?: string | null;
        };
        Pairing: {
            code: string;
            /**
             * Format: int64
             * @description Epoch milliseconds.
             */
            expiresAt: number;
            /** @description Opens the app with the code. */
            url: string;
        };
        /** @description One tmux pane, without its text. */
        Pane: {
            /** @description The id of the manifest that reads this pane. */
            agent: string | null;
            branch: string | null;
            cwd: string;
            /** @description Unsent text in the agent's composer. */
            draft: string | null;
            /** @description What the screen says went wrong, while the status is `error`. */
            error: string | null;
            /** @description `%12`, or `cfg:<target>` for a configured pane that is absent. */
            id: string;
            /**
             * Format: double
             * @description When vmux last sent input; 0 for never.
             */
            interacted: number;
            kind: components["schemas"]["Kind"];
            lifecycle: components["schemas"]["Lifecycle"];
            menu: components["schemas"]["MenuOption"][];
            name: string;
            /** @description The last six lines that are not blank. */
            preview: string[];
            /** @description Part of the prompt is off screen. */
            prompt_clipped: boolean;
            /** @description The command or diff being approved. */
            prompt_detail: string | null;
            /** @description Names one occurrence of one prompt. Pass it to `select` so that no other prompt is answered. */
            prompt_fingerprint: string | null;
            prompt_kind: components["schemas"]["PromptKind"] | null;
            question: string | null;
            repository: string | null;
            starred: boolean;
            status: components["schemas"]["PaneStatus"];
            /** @description `session:window.pane` */
            target: string;
            title: string;
            /**
             * Format: double
             * @description When the text last changed, in epoch seconds.
             */
            updated: number;
            window: string;
        };
        PaneOverride: {
            kind: components["schemas"]["Kind"] | null;
            name: string | null;
            star: boolean;
            target: string;
        };
        PaneState: components["schemas"]["Pane"] & {
            /** @description The text changed within the last `poll_interval`. */
            changed: boolean;
            /** @description The screen and up to `capture_lines` of history, with wrapped rows joined. */
            lines: string[];
        };
        /** @enum {string} */
        PaneStatus: "offline" | "needs_input" | "error" | "working" | "idle";
        Part: {
            id: string;
            messageID: string;
            role: components["schemas"]["MessageRole"];
            sessionID: string;
            text: string;
            /** @enum {string} */
            type: "text";
        } | {
            callID: string;
            id: string;
            sessionID: string;
            state: components["schemas"]["ToolState"];
            tool: string;
            /** @enum {string} */
            type: "tool";
        } | {
            /**
             * Format: double
             * @description US dollars; null for a model without a known price.
             */
            cost: number | null;
            id: string;
            model: string;
            sessionID: string;
            tokens: components["schemas"]["StepTokens"];
            /** @enum {string} */
            type: "step-finish";
        };
        /** @enum {string} */
        PermissionAnswer: "reject" | "once" | "always";
        PermissionReplyBody: {
            reply: components["schemas"]["PermissionAnswer"];
        };
        /** @description An approval dialog that is on screen now. */
        PermissionRequest: {
            /** @description Part of the dialog is off screen. */
            clipped: boolean;
            /** @description The command or diff. */
            detail: string | null;
            id: string;
            options: components["schemas"]["MenuOption"][];
            paneID: string;
            /** @description The replies that this dialog takes. */
            replies: components["schemas"]["PermissionAnswer"][];
            sessionID: string;
            title: string | null;
        };
        /** @description An agent manifest: how one program's screens are read and its dialogs answered. */
        Plugin: {
            id: string;
            /** Format: int32 */
            revision: number;
            /** @description The versions of the program that it was tested with. */
            tested: string[];
        };
        /** @description A failure under `/api`. */
        Problem: {
            /** @description A sentence; a list of problems for 422; or `{message, current}` for stale state. */
            detail: unknown;
        };
        /** @description Give either `prompt` or `parts`. */
        PromptBody: {
            /** @description Refused unless it is the session's own. */
            agent?: string | null;
            delivery?: components["schemas"]["PromptDelivery"] | null;
            /** @description Repeating one with the same content does nothing. */
            messageId?: string | null;
            /** @description Refused: a running CLI's model cannot be set for one prompt. */
            model?: unknown;
            parts?: components["schemas"]["PromptPart"][] | null;
            prompt?: string | null;
        };
        /** @enum {string} */
        PromptDelivery: "steer" | "queue";
        /**
         * @description What a prompt asks for.
         * @enum {string}
         */
        PromptKind: "other" | "permission" | "question" | "plan";
        PromptPart: {
            text: string;
            /** @enum {string} */
            type: "text";
        } | {
            id: string;
            /** @enum {string} */
            type: "image";
        };
        /** @description The prompts that have not been delivered, in order. */
        PromptQueue: {
            items: components["schemas"]["QueuedPrompt"][];
            reason: components["schemas"]["HoldReason"] | null;
        };
        /** @enum {string} */
        PromptState: "queued" | "sending" | "unknown" | "failed";
        /** @description An absent field stays as it is. Times are epoch milliseconds. */
        PushChoices: {
            events?: components["schemas"]["PushEvent"][] | null;
            name?: string | null;
            quietHours?: components["schemas"]["QuietHours"] | null;
            /** @description Merged by pane id; null ends that pane's snooze. */
            snoozedPanes?: {
                [key: string]: number | null;
            } | null;
            /**
             * Format: int64
             * @description Null ends the snooze.
             */
            snoozedUntil?: number | null;
        };
        /** @description What a push service answered. */
        PushDelivery: {
            /**
             * Format: int64
             * @description Epoch milliseconds.
             */
            at: number;
            error: string | null;
            /** @description The service accepted the push. */
            ok: boolean;
            /**
             * Format: int32
             * @description Its HTTP status; null if it was not reached.
             */
            status: number | null;
        };
        /** @description Times are epoch milliseconds. */
        PushDevice: {
            /** Format: int64 */
            created: number;
            events: components["schemas"]["PushEvent"][];
            id: string;
            lastDelivery: components["schemas"]["PushDelivery"] | null;
            name: string;
            quietHours: components["schemas"]["QuietHours"] | null;
            /** @description When each pane's snooze ends, by pane id. */
            snoozedPanes: {
                [key: string]: number;
            };
            /** Format: int64 */
            snoozedUntil: number | null;
            transport: components["schemas"]["PushTransport"];
        };
        PushDevices: {
            items: components["schemas"]["PushDevice"][];
        };
        PushEndpoint: {
            endpoint: string;
        };
        /**
         * @description What a notification is about, most pressing first.
         * @enum {string}
         */
        PushEvent: "needs_input" | "decision" | "error" | "done" | "digest" | "quota" | "test";
        /** @description The state of APNs. The other transports are under `/v2/push`. */
        PushInfo: {
            /** @description Always true: the sender is built in. */
            available: boolean;
            /** @description All four APNs settings are present. */
            configured: boolean;
            devices: number;
            enabled: boolean;
        };
        PushKey: {
            /** @description The `applicationServerKey`, in base64url. */
            publicKey: string;
        };
        /** @description A browser's keys, in base64url. */
        PushKeys: {
            auth: string;
            p256dh: string;
        };
        /** @description A browser's `PushSubscription`, with a name and a choice of events. */
        PushSubscription: {
            endpoint: string;
            events?: components["schemas"]["PushEvent"][] | null;
            keys: components["schemas"]["PushKeys"];
            name?: string | null;
        };
        PushTest: {
            /** @description Without it, every device that the caller manages. */
            deviceId?: string | null;
        };
        PushTestResult: components["schemas"]["PushDelivery"] & {
            deviceId: string;
        };
        PushTestResults: {
            results: components["schemas"]["PushTestResult"][];
        };
        /** @enum {string} */
        PushTransport: "web_push" | "apns" | "ntfy" | "webhook";
        PushUnsubscribed: {
            removed: boolean;
        };
        Question: {
            /** @description It takes free text. */
            custom: boolean;
            header: string;
            /** @description It takes several answers. */
            multiple: boolean;
            options: components["schemas"]["QuestionOption"][];
            question: string;
        };
        QuestionOption: {
            description: string;
            label: string;
        };
        QuestionReplyBody: {
            /** @description One list for each question, of labels or free text. */
            answers: string[][];
        };
        /** @description The unanswered questions of one dialog. */
        QuestionRequest: {
            /** @description The id of the first question's decision. */
            id: string;
            kind: components["schemas"]["DecisionKind"];
            questions: components["schemas"]["Question"][];
            sessionID: string;
        };
        QueuedPrompt: {
            /**
             * Format: int64
             * @description Epoch milliseconds.
             */
            created: number;
            delivery: components["schemas"]["PromptDelivery"];
            /** @description The prompt's `messageId`. */
            id: string;
            state: components["schemas"]["PromptState"];
            text: string;
        };
        /** @description A daily span without notifications. It may cross midnight. */
        QuietHours: {
            /** @example 07:00 */
            end: string;
            /** @example 22:00 */
            start: string;
            /**
             * @description An IANA name.
             * @example Europe/Paris
             */
            timeZone: string;
        };
        Quota: {
            account: string | null;
            metrics: components["schemas"]["QuotaMetric"][];
            plan: string | null;
            provider: string;
        };
        QuotaMetric: {
            label: string;
            remaining_label: string | null;
            /** Format: double */
            remaining_percent: number | null;
            /** Format: double */
            resets_at: number | null;
            resets_at_raw: string | null;
            /** Format: double */
            used_percent: number | null;
        };
        /**
         * @description In the order of the cards.
         * @enum {string}
         */
        RankReason: "urgent_decision" | "error" | "pending_decision" | "new_blocker" | "changed";
        RecentDirectory: {
            name: string;
            path: string;
            root_label: string;
        };
        /** @description A session, and what changed since the last visit. */
        Resume: {
            agent: components["schemas"]["AgentSession"];
            as_of_snapshot_id: string | null;
            baseline_snapshot_id: string | null;
            blockers: components["schemas"]["Blocker"][];
            changes: components["schemas"]["ContextDelta"];
            current_task: string;
            /** @description The same as `pending_decisions`. */
            decisions: components["schemas"]["Decision"][];
            /** Format: double */
            estimated_completion: number | null;
            goal: string;
            /** @description The visited snapshot has expired, so `changes` starts at the oldest one kept. */
            history_truncated: boolean;
            next_action: string;
            pending_decisions: components["schemas"]["Decision"][];
            progress: components["schemas"]["TaskProgress"] | null;
        };
        Review: {
            counts: components["schemas"]["ReviewCounts"];
            due: components["schemas"]["ReviewDue"];
            /** Format: double */
            generated_at: number;
            groups: components["schemas"]["ReviewGroup"][];
            settings: components["schemas"]["ReviewSettings"];
            terminal_items: components["schemas"]["TerminalItem"][];
            /** Format: int32 */
            version: number;
        };
        ReviewCapability: {
            enabled: boolean;
            /** Format: int32 */
            max_interval_minutes: number;
            /** Format: int32 */
            min_interval_minutes: number;
            scheduling: boolean;
            /** Format: int32 */
            version: number;
        };
        ReviewCounts: {
            /** Format: int32 */
            agents_changed: number;
            /** Format: int32 */
            pending_decisions: number;
            /** Format: int32 */
            terminal_requests: number;
            /** Format: int32 */
            total_cards: number;
            /** Format: int32 */
            urgent_items: number;
        };
        ReviewDue: {
            has_work: boolean;
            is_due: boolean;
            /** Format: double */
            next_due_at: number | null;
            urgent: boolean;
        };
        /** @description One session's card. */
        ReviewGroup: {
            agent: components["schemas"]["AgentSession"];
            agent_id: string;
            /** Format: double */
            as_of_snapshot_at: number | null;
            as_of_snapshot_id: string | null;
            /** Format: int64 */
            as_of_snapshot_sequence: number;
            attention_reasons: components["schemas"]["AttentionReason"][];
            changes: components["schemas"]["ContextDelta"];
            /** @description Oldest first. */
            decisions: components["schemas"]["Decision"][];
            has_changes: boolean;
            history_truncated: boolean;
            /** Format: double */
            oldest_pending_decision_at: number | null;
            rank_reason: components["schemas"]["RankReason"];
            /** Format: double */
            reviewed_at: number | null;
            /** Format: double */
            reviewed_snapshot_at: number | null;
            reviewed_snapshot_id: string | null;
            /** Format: int64 */
            reviewed_snapshot_sequence: number;
        };
        /** @description The Review baseline in effect. */
        ReviewReceipt: {
            /** @description False when the baseline was already there or later. */
            advanced: boolean;
            agent_id: string;
            /** Format: double */
            reviewed_at: number;
            /** Format: double */
            snapshot_at: number | null;
            snapshot_id: string;
            /** Format: int64 */
            snapshot_sequence: number;
        };
        ReviewSettings: {
            /** @description Alerts are batched into one digest per interval. */
            enabled: boolean;
            /** Format: int32 */
            interval_minutes: number | null;
            /** Format: double */
            last_digest_at: number | null;
            /** Format: int32 */
            max_interval_minutes: number;
            /** Format: int32 */
            min_interval_minutes: number;
            /** Format: double */
            next_due_at: number | null;
            presets: number[];
            urgent_bypass: components["schemas"]["UrgentBypass"];
        };
        ReviewSettingsBody: {
            /**
             * Format: int64
             * @description Null turns batching off. Absent, the timer stays as it is.
             */
            interval_minutes?: number | null;
            urgent_pane_errors?: boolean | null;
        };
        /** @enum {string} */
        ReviewStatus: "actionable" | "terminal_required";
        RuntimeInfo: {
            instanceId: string;
            sandbox: components["schemas"]["Sandboxes"];
            serverVersion: string;
            /** @description Why tmux cannot be asked, if it cannot. */
            tmuxProblem: string | null;
            /** @description Null while no tmux server runs. */
            tmuxVersion: string | null;
        };
        /** @description What confines each process; null if nothing does, or it is down. */
        Sandboxes: {
            gateway: string | null;
            observer: string | null;
        };
        /** @enum {string} */
        Scope: "read" | "answer" | "prompt" | "input" | "create" | "admin";
        SelectBody: {
            id: string;
            /** @description The `key` of an option in the pane's menu. */
            key: string;
            /** @description The prompt that the person saw. 409 if another is showing. */
            prompt_fingerprint?: string | null;
        };
        ServerCapabilities: components["schemas"]["WorkspaceCapabilities"] & {
            pane_lifecycle_v1: components["schemas"]["LifecycleCapability"];
            tmux_create_v1: components["schemas"]["CreationCapability"];
        };
        ServerInfo: {
            allowed_keys: string[];
            capabilities: components["schemas"]["ServerCapabilities"];
            compatibility: components["schemas"]["Compatibility"];
            host: string;
            /** Format: int32 */
            port: number;
            push: components["schemas"]["PushInfo"];
            server_instance_id: string;
            targets: string[];
            token_set: boolean;
            usage: components["schemas"]["UsageInfo"];
            version: string;
        };
        Session: {
            agent: components["schemas"]["AgentRuntime"];
            association: components["schemas"]["Association"];
            directory: string;
            /** @description Why the last turn failed. */
            error: string | null;
            id: string;
            lifecycle: components["schemas"]["AgentLifecycle"];
            /** @description The runtime's own id, once it has one. */
            nativeID: string | null;
            paneID: string | null;
            /** @description Set for a subagent. */
            parentID: string | null;
            status: components["schemas"]["SessionStatus"];
            time: components["schemas"]["Times"];
            title: string;
        };
        SessionError: {
            message: string;
        };
        SessionMessage: {
            info: components["schemas"]["MessageInfo"];
            parts: components["schemas"]["Part"][];
        };
        SessionStatus: {
            type: components["schemas"]["StatusType"];
        };
        SessionUsage: {
            client: string;
            directory: string;
            /**
             * Format: double
             * @description The start of the last quarter of an hour with any use.
             */
            last_used: number;
            models: string[];
            /** @description The id that the agent CLI gave the session. */
            session: string;
            totals: components["schemas"]["UsageTotals"];
        };
        /** @description The settings that can change while vmux runs. */
        Settings: {
            auto_discover: boolean;
            /** Format: int32 */
            capture_lines: number;
            error_patterns: string[];
            experimental_agent_workspace_enabled: boolean;
            generic_prompt_patterns: string[];
            include_shells: boolean;
            naming_mode: components["schemas"]["NamingMode"];
            overrides: components["schemas"]["PaneOverride"][];
            /**
             * Format: double
             * @description Seconds between snapshots on `/ws`. Detection does not depend on it.
             */
            poll_interval: number;
            /** Format: double */
            usage_alert_threshold: number;
            usage_enabled: boolean;
            /** Format: double */
            usage_quota_refresh: number;
            /** Format: double */
            usage_report_refresh: number;
        };
        Snapshot: {
            panes: components["schemas"]["PaneState"][];
            /** @description Always `state`. */
            type: string;
        };
        SnapshotBody: {
            /** @description A snapshot that was displayed. */
            snapshot_id: string;
        };
        /** @enum {string} */
        Split: "side_by_side" | "stacked";
        StarBody: {
            starred: boolean;
            target: string;
        };
        /** @enum {string} */
        StatusType: "idle" | "busy" | "retry" | "waiting";
        /** @description `input` leaves out the cached tokens, and `output` the reasoning. */
        StepTokens: {
            cache: components["schemas"]["CacheTokens"];
            /** Format: int64 */
            input: number;
            /** Format: int64 */
            output: number;
            /** Format: int64 */
            reasoning: number;
        };
        TaskProgress: {
            /** Format: int32 */
            completed: number;
            /** Format: int32 */
            percent: number;
            source: string;
            /** Format: int32 */
            total: number;
        };
        /** @enum {string} */
        TaskStatus: "pending" | "in_progress" | "completed" | "blocked";
        /** @description A pane that needs attention and has no card. It holds nothing of the pane's text. */
        TerminalItem: {
            acknowledgeable: boolean;
            /** @description `pane:<pane_id>` */
            id: string;
            kind: components["schemas"]["Kind"];
            pane_id: string;
            status: components["schemas"]["PaneStatus"];
            /** Format: double */
            updated_at: number;
        };
        TextBody: {
            enter?: boolean;
            id: string;
            /** @description The prompt that the text answers. 409 if another is showing. */
            prompt_fingerprint?: string | null;
            text: string;
        };
        /** @description One change of a session's context. */
        TimelineEvent: {
            agent_id: string;
            context: components["schemas"]["AgentContext"] | null;
            /** Format: double */
            created_at: number;
            delta: components["schemas"]["ContextDelta"];
            /** @description The snapshot's id. */
            id: string;
            /** Format: double */
            occurred_at: number;
            /**
             * Format: int64
             * @description Per session, from 1.
             */
            sequence: number;
            title: string;
            type: components["schemas"]["TimelineKind"];
        };
        /** @enum {string} */
        TimelineKind: "activity" | "decision" | "completed" | "blocker" | "progress" | "context";
        TimelinePage: {
            events: components["schemas"]["TimelineEvent"][];
            next_cursor: string | null;
        };
        Times: {
            /** Format: int64 */
            created: number;
            /** Format: int64 */
            updated: number;
        };
        Todo: {
            content: string;
            id: string;
            status: components["schemas"]["TaskStatus"];
        };
        TokenWithSecret: components["schemas"]["Grant"] & {
            /** @description Shown this once. */
            token: string;
        };
        ToolState: {
            status: components["schemas"]["CallStatus"];
        };
        Transition: {
            authority: components["schemas"]["Authority"];
            from: components["schemas"]["LifecycleState"];
            reason: string;
            /** Format: int64 */
            revision: number;
            to: components["schemas"]["LifecycleState"];
            /** Format: double */
            transitioned_at: number;
        };
        UploadedImage: {
            /**
             * Format: int64
             * @description Epoch seconds.
             */
            expires_at: number;
            id: string;
            mime_type: string;
            /** @description Absolute, on the server. */
            path: string;
            /** Format: int64 */
            size: number;
            /** @description The path as one shell word, to append to a draft. */
            terminal_text: string;
        };
        /** @description What alerts at once, though batching is on. */
        UrgentBypass: {
            high_critical_decisions: boolean;
            pane_errors: boolean;
        };
        UsageBucket: {
            /** @description `2026-06-12 01:00`, `2026-06-12` or `2026-06`, in the server's time zone. */
            bucket: string;
            /** @description Dearest first. Only daily buckets have rows. */
            by_client: components["schemas"]["ClientUsage"][];
            by_model: components["schemas"]["ModelUsage"][];
            clients: string[];
            models: string[];
            totals: components["schemas"]["UsageTotals"];
        };
        UsageHistory: {
            available: boolean;
            /** @description Oldest first. */
            buckets: components["schemas"]["UsageBucket"][];
            detail: string | null;
            /** Format: double */
            fetched_at: number;
            period: components["schemas"]["UsagePeriod"];
            reason: components["schemas"]["UsageReason"] | null;
            /** @description The dearest sessions within those buckets. */
            sessions: components["schemas"]["SessionUsage"][];
            stale: boolean;
            unpriced_models: string[];
        };
        UsageInfo: {
            enabled: boolean;
            /** @description Always true: the log reader is built in. */
            installed: boolean;
            last_error: string;
            /** Format: double */
            quota_age: number | null;
            /** Format: double */
            reports_age: number | null;
            /** @description Where `usage.command` was found, if one is set. */
            resolved_path: string | null;
        };
        /** @enum {string} */
        UsagePeriod: "daily" | "hourly" | "monthly";
        /** @enum {string} */
        UsageReason: "error" | "disabled";
        UsageRefresh: {
            /** @description `quota`, `reports` or `all` (the default). */
            scope?: string | null;
        };
        UsageSummary: {
            available: boolean;
            detail: string | null;
            /** Format: double */
            fetched_at: number;
            quotas: components["schemas"]["Quota"][];
            reason: components["schemas"]["UsageReason"] | null;
            /** @description The last refresh failed, so some of this is older. */
            stale: boolean;
            today: components["schemas"]["UsageToday"] | null;
            unpriced_models: string[];
        };
        UsageToday: {
            /** Format: double */
            cost_delta_pct: number | null;
            date: string;
            top_clients: components["schemas"]["ClientUsage"][];
            top_models: components["schemas"]["ModelUsage"][];
            totals: components["schemas"]["UsageTotals"];
            yesterday: components["schemas"]["UsageTotals"] | null;
        };
        /** @description The five counts do not overlap, and `total` is their sum. */
        UsageTotals: {
            /** Format: int64 */
            cache_read: number;
            /** Format: int64 */
            cache_write: number;
            /**
             * Format: double
             * @description US dollars at API list prices, without the unpriced tokens.
             */
            cost: number;
            /** Format: int64 */
            input: number;
            /**
             * Format: int64
             * @description Responses of a model.
             */
            messages: number;
            /** Format: int64 */
            output: number;
            /** Format: int64 */
            reasoning: number;
            /** Format: int64 */
            total: number;
            /**
             * Format: int64
             * @description How many of the tokens belong to models with no known price.
             */
            unpriced: number;
        };
        ValueChange: {
            /** @description Null without a baseline. */
            from: string | null;
            to: string;
        };
        /** @description The visit baseline in effect. */
        Visit: {
            agent_id: string;
            snapshot_id: string;
            /** Format: int64 */
            snapshot_sequence: number;
            /** Format: double */
            visited_at: number;
        };
        /** @enum {string} */
        WaitOutcome: "idle" | "blocked" | "failed" | "offline" | "timeout";
        Waited: {
            outcome: components["schemas"]["WaitOutcome"];
            sessionID: string;
            status: components["schemas"]["SessionStatus"];
        };
        WorkspaceCapabilities: {
            agent_context_v1: components["schemas"]["ContextCapability"];
            agent_review_v1: components["schemas"]["ReviewCapability"];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    list_agents: {
        parameters: {
            query?: {
                /** @description The cursor that the page before gave for the next. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentPage"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_agent: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentSession"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    bind_agent: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BindBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentSession"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    unbind_agent: {
        parameters: {
            query: {
                expected_binding_revision: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentSession"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    delete_agent_history: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_agent_messages: {
        parameters: {
            query?: {
                /** @description The cursor that the page before gave for the next. */
                cursor?: string;
                limit?: number;
                /** @description Text to find; ASCII letters match in either case. */
                q?: string;
                /** @description `user` or `assistant`. */
                role?: string;
                /** @description Epoch seconds, inclusive. */
                after?: number;
                /** @description Epoch seconds, inclusive. */
                before?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessagePage"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    send_agent_message: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChatBody"];
            };
        };
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChatAccepted"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_agent_resume: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Resume"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    mark_agent_reviewed: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SnapshotBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewReceipt"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_agent_timeline: {
        parameters: {
            query?: {
                /** @description The cursor that the page before gave for the next. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TimelinePage"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    mark_agent_visited: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SnapshotBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Visit"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    broadcast: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BroadcastBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BroadcastResult"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_config: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Config"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    patch_config: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": Record<string, unknown>;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Config"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_decisions: {
        parameters: {
            query?: {
                /** @description The cursor that the page before gave for the next. */
                cursor?: string;
                limit?: number;
                /** @description `pending`, `submitting`, `resolved` or `unknown`. */
                status?: string;
                agent_id?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DecisionPage"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_decision: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Decision"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    reply_to_decision: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DecisionReplyBody"];
            };
        };
        responses: {
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DecisionAccepted"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    resolve_draft: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DraftBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    upload_image: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "image/gif": components["schemas"]["ImageBytes"];
                "image/jpeg": components["schemas"]["ImageBytes"];
                "image/png": components["schemas"]["ImageBytes"];
                "image/webp": components["schemas"]["ImageBytes"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UploadedImage"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    send_key: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["KeyBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_lifecycle: {
        parameters: {
            query: {
                id: string;
                /** @description Transitions to return. */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LifecycleReport"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    acknowledge_lifecycle: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AcknowledgeBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LifecycleReport"];
                };
            };
            /** @description The revision is stale; this is the current report */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LifecycleReport"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    register_apns: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ApnsRegistration"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApnsRegistered"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    unregister_apns: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ApnsToken"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApnsUnregistered"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_review: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Review"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    patch_review_settings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReviewSettingsBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewSettings"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    select_option: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SelectBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_connections: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectionList"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    kill_connection: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["KillBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    star: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["StarBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    state: {
        parameters: {
            query?: {
                /** @description Only the pane with this id. */
                id?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Snapshot"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    send_text: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["TextBody"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_timeline: {
        parameters: {
            query?: {
                /** @description The cursor that the page before gave for the next. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TimelinePage"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    create_pane: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewPane"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedPane"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_creation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreationOptions"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_directories: {
        parameters: {
            query: {
                /** @description Absolute, or beginning with `~/`. */
                path: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DirectoryListing"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_usage: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UsageSummary"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    get_usage_history: {
        parameters: {
            query?: {
                /** @description `hourly` (today), `daily` (the default) or `monthly`. */
                period?: string;
                /** @description For `daily`, only the last so many buckets, from 1 to 30. 0 means all. */
                days?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UsageHistory"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    refresh_usage: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["UsageRefresh"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UsageSummary"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    list_audit: {
        parameters: {
            query?: {
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_AuditEntry"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_capabilities: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Capability"][];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    subscribe: {
        parameters: {
            query?: {
                /** @description Replay what came after this sequence. It beats the `Last-Event-ID` header, and either beats `tail`. */
                since?: number;
                /** @description Only new events. With no cursor at all, everything that is kept is replayed. */
                tail?: boolean;
                /** @description Only the events of this session and its children. */
                sessionId?: string;
                /** @description Also send `pane.snapshot`, then `pane.updated`, `pane.removed` and `settings.updated`. */
                panes?: boolean;
                /** @description Also send `pane.screen` for the pane with this id. */
                screen?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": components["schemas"]["Event"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_health: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_permissions: {
        parameters: {
            query?: {
                /** @description Only this session's. */
                sessionId?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_PermissionRequest"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    reply_to_permission: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PermissionReplyBody"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_questions: {
        parameters: {
            query?: {
                /** @description Only this session's. */
                sessionId?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_QuestionRequest"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    reject_question: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    reply_to_question: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["QuestionReplyBody"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_own_grant: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Grant"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_meta: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Meta"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_openapi: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, unknown>;
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    pair: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PairBody"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokenWithSecret"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    create_pairing: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewToken"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Pairing"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_panes: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Pane"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_plugins: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plugin"][];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_push_devices: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushDevices"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    delete_push_device: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    patch_push_device: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PushChoices"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushDevice"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_push_key: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushKey"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    subscribe_push: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PushSubscription"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushDevice"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    test_push: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PushTest"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushTestResults"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    unsubscribe_push: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PushEndpoint"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushUnsubscribed"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_runtime: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RuntimeInfo"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_sessions: {
        parameters: {
            query?: {
                /** @description The cursor that the page before gave for the next. */
                cursor?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Session"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    create_session: {
        parameters: {
            query: {
                /** @description An absolute path within the creation roots. */
                directory: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["NewSession"] | null;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_session: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    delete_session: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    abort_session: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_session_children: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Session"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_session_messages: {
        parameters: {
            query?: {
                /** @description The cursor that the page before gave for the next. */
                cursor?: string;
                limit?: number;
                /** @description `desc`, the default, starts from the newest. */
                order?: "asc" | "desc";
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_SessionMessage"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    prompt_session: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PromptBody"];
            };
        };
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    get_queue: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PromptQueue"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    clear_queue: {
        parameters: {
            query?: {
                /** @description Only the prompt with this id. */
                messageId?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DropResult"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    pop_queue: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DropResult"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_session_todos: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Todo"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    wait_for_session: {
        parameters: {
            query?: {
                /** @description Seconds; an hour by default. */
                timeout?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Waited"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list_tokens: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Page_Grant"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    create_token: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewToken"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokenWithSecret"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    revoke_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Revoked */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    rotate_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokenWithSecret"];
                };
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    socket: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The WebSocket is open */
            101: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
    agent_socket: {
        parameters: {
            query?: {
                /** @description The last cursor that the client saw. Anything but an integer is ignored. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The WebSocket is open */
            101: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
            /** @description Failed, or part of vmux is down */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
