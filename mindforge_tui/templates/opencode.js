// Written by `mindforge hooks --install --agent opencode`, which also replaces it.
// OpenCode has no command hooks, so this plugin hands each event to `mindforge hook opencode`.
import { spawn } from "node:child_process"

const COMMAND = {{COMMAND}}
const GUARDED = ["bash", "write", "edit", "apply_patch"]

export const Mindforge = async ({ directory }) => {
  const parents = new Map() // a subagent's session -> the session that started it
  const standing = new Map() // a session -> the promise of its system text
  const lastReply = new Map()
  const root = (id) => (parents.has(id) ? root(parents.get(id)) : id)

  // Resolves to the text for the model. It never rejects: a hook must not harm the chat.
  const hook = (event, id, fields = {}) =>
    new Promise((resolve) => {
      const done = (output) => {
        try {
          const { additionalContext, permissionDecisionReason } = JSON.parse(output).hookSpecificOutput
          resolve(additionalContext ?? permissionDecisionReason ?? "")
        } catch {
          resolve("")
        }
      }
      try {
        const timeout = event === "SessionStart" ? 10000 : 5000
        const child = spawn(COMMAND[0], COMMAND.slice(1), { stdio: ["pipe", "pipe", "ignore"], timeout })
        let output = ""
        child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk))
        child.on("error", () => done("")).on("close", () => done(output))
        child.stdin.on("error", () => {}).end(
          JSON.stringify({
            hook_event_name: event,
            session_id: root(id),
            agent_id: parents.has(id) ? id : undefined,
            cwd: directory,
            pid: process.pid,
            unattended: process.argv.slice(1, 3).includes("run"),
            ...fields,
          }),
        )
      } catch {
        done("")
      }
    })

  const begin = (id, source) => {
    standing.set(id, hook(parents.has(id) ? "SubagentStart" : "SessionStart", id, { source }))
    return standing.get(id)
  }

  return {
    event: async ({ event: { type, properties: about } }) => {
      const id = about?.sessionID
      if (type === "session.created" && about.info?.parentID) parents.set(about.info.id, about.info.parentID)
      if (!standing.has(id)) return
      if (type === "permission.asked") {
        const tool_input = { command: about.patterns?.join(" ") }
        await hook("PermissionRequest", id, { tool_name: about.permission, tool_input })
      }
      if (parents.has(id)) return
      if (type === "session.compacted") {
        lastReply.delete(id) // it is the summary
        await begin(id, "compact")
      }
      if (type === "session.idle") {
        const last_assistant_message = lastReply.get(id) ?? ""
        lastReply.delete(id)
        await hook("Stop", id, { last_assistant_message })
      }
    },
    "chat.message": async ({ sessionID: id }, { message, parts }) => {
      await (standing.get(id) ?? begin(id, "startup"))
      if (parents.has(id) || !parts.length) return
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const text = await hook("UserPromptSubmit", id, { prompt: typed.map((part) => part.text).join("\n") })
      const part = { id: `${parts.at(-1).id}m`, sessionID: id, messageID: message.id, type: "text", synthetic: true }
      if (text) parts.push({ ...part, text })
    },
    "experimental.chat.system.transform": async ({ sessionID: id }, { system }) => {
      const text = await standing.get(id)
      if (text) system.push(text)
    },
    "experimental.text.complete": async ({ sessionID: id }, { text }) => void lastReply.set(id, text),
    "tool.execute.before": async ({ sessionID: id, tool }, { args }) => {
      if (!GUARDED.includes(tool)) return
      const refusal = await hook("PreToolUse", id, { tool_name: tool, tool_input: args })
      if (refusal) throw new Error(refusal)
    },
    "tool.execute.after": async ({ sessionID: id, tool, args }, result) => {
      if (typeof result.output !== "string") return
      const outcome = tool === "bash" ? { tool_response: result.output, exit: result.metadata?.exit } : {}
      const text = await hook("PostToolUse", id, { tool_name: tool, tool_input: args, ...outcome })
      if (text) result.output += `\n\n${text}`
    },
    "shell.env": async ({ sessionID: id }, { env }) => {
      if (id) env.OPENCODE_SESSION_ID = root(id)
    },
    dispose: async () => {
      await Promise.all([...standing.keys()].filter((id) => !parents.has(id)).map((id) => hook("SessionEnd", id)))
    },
  }
}
