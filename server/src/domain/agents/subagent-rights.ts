// What a Claude Code subagent's `tools` and `model` come to here. Where they cannot be met exactly, it gets less.
import { Tool } from './agent.ts'

const GIVES: Record<string, Tool> = {
  ...Object.fromEntries(['read', 'grep', 'glob', 'ls', 'notebookread'].map((name) => [name, 'read'])),
  ...Object.fromEntries(['write', 'edit', 'multiedit'].map((name) => [name, 'edit'])),
  ...Object.fromEntries(['agent', 'task', 'sendmessage'].map((name) => [name, 'office'])),
  bash: 'shell',
}
/** These show only the names of files, so they are not enough for `read`. */
const LISTS = /^(glob|ls)$/i
const EVERY_TOOL = /^(\*|all|all tools|inherit)$/i
const NO_TOOL = /^(none|null|false)$/i

export interface Rights {
  /** Left out when it may have them all. */
  tools: Tool[] | undefined
  claude_model: string | undefined
  /** What the file asks for and does not get. */
  withheld: string[]
}

/** `fields` has its keys in lower case, with no `-` or `_`. */
export function rightsOf(fields: Record<string, unknown>): Rights {
  const listed = 'tools' in fields ? fields.tools : fields.allowedtools
  const asked = listed === undefined ? ['*'] : namesIn(listed)
  const denied = [...namesIn(fields.disallowedtools), ...switchedOff(listed)].flatMap((name) =>
    EVERY_TOOL.test(name) ? Tool.options : (toolOf(name.replace(/\(.*/s, '')) ?? []),
  )
  if (fields.permissionmode === 'plan') denied.push('edit', 'shell')
  // `Bash(git:*)` is no name here, so a part of a tool never gives the whole of it.
  const given = asked
    .filter((name) => !LISTS.test(name))
    .flatMap((name) => (EVERY_TOOL.test(name) ? Tool.options : (toolOf(name) ?? [])))
    .filter((tool) => !denied.includes(tool))
  // `edit` includes reading.
  const reads = given.includes('read') || given.includes('shell')
  const tools = Tool.options.filter((tool) => given.includes(tool) && (reads || tool !== 'edit'))
  const isGiven = (name: string): boolean => tools.some((tool) => tool === toolOf(name))

  const model = typeof fields.model === 'string' ? fields.model.trim().toLowerCase() : ''
  const claude_model =
    /^claude-[\w.-]+(\[1m\])?$|^(opus|sonnet)\[1m\]$/.exec(model)?.[0] ??
    /\b(opus|sonnet|haiku|fable)\b/.exec(model)?.[0]
  const withheld = [
    ...asked.filter((name) => !isGiven(name) && !EVERY_TOOL.test(name) && !NO_TOOL.test(name)),
    ...(claude_model || /^(inherit|default|)$/.test(model) ? [] : [`model ${model}`]),
    ...['skills', 'hooks', 'mcpservers'].filter((key) => fields[key]),
  ]
  return { tools: tools.length < Tool.options.length ? tools : undefined, claude_model, withheld }
}

function toolOf(name: string): Tool | undefined {
  return Object.hasOwn(GIVES, name.toLowerCase()) ? GIVES[name.toLowerCase()] : undefined
}

/** From a list, a line with commas or spaces, or a map of switches. */
function namesIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(namesIn)
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([name, isOn]) => (isOn === true ? name : []))
  if (typeof value !== 'string') return []
  const line = value.normalize('NFKC').trim()
  if (EVERY_TOOL.test(line)) return ['*']
  // "All except Bash" must give neither.
  if (/\b(except|but|without|not?)\b/i.test(line.replaceAll(/\([^)]*\)/g, ''))) return [line]
  return (line.match(/[^\s,;、()[\]"']+(\s*\([^)]*\)?)?/g) ?? []).filter((name) => name !== '-')
}

function switchedOff(value: unknown): string[] {
  const isMap = typeof value === 'object' && value !== null
  return isMap ? Object.entries(value).flatMap(([name, isOn]) => (isOn === false ? name : [])) : []
}
