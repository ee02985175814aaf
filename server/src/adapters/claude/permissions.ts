import path from 'node:path'
import { resolved } from '../../system/paths.ts'
import type { CallRequest, Failure } from '../contract.ts'
import { type Permission, permitCommand } from '../shell-gate.ts'
import type { Question } from './output.ts'

type ToolQuestion = Extract<Question, { subtype: 'can_use_tool' }>

interface Decision {
  /** In the shape that the question calls for. */
  response: Record<string, unknown>
  /** Set if the call must not go on. */
  failure?: Failure
}

/** Claude Code asks about every write, and about what it finds risky, such as an `rm -rf` it cannot resolve. */
function permitTool(question: ToolQuestion, request: CallRequest): Permission {
  const { tool_name: tool, input } = question
  if (tool === 'Skill') return { allow: true }
  if (request.tools !== 'write' || (tool !== 'Edit' && tool !== 'Write')) {
    return { allow: false, reason: question.decision_reason ?? `This use of ${tool} is not allowed.` }
  }
  const file = resolved(path.resolve(request.cwd, String(input.file_path)))
  const parts = path
    .relative(resolved(request.root ?? request.cwd), file)
    .toLowerCase()
    .split(path.sep)
  return parts[0] === '..' || parts.includes('.git')
    ? { allow: false, reason: 'Only files in the working folder, and outside .git, may be changed.' }
    : { allow: true }
}

/** The answer to a question from Claude Code. */
export function decide(question: Question, request: CallRequest): Decision {
  if (question.subtype === 'hook_callback') {
    const permission = permitCommand(
      String(question.input.tool_input.command),
      request.root ?? request.cwd,
      question.input.cwd ?? request.cwd,
    )
    const decision = permission.allow
      ? { permissionDecision: 'allow' }
      : { permissionDecision: 'deny', permissionDecisionReason: permission.reason }
    return {
      response: { hookSpecificOutput: { hookEventName: 'PreToolUse', ...decision } },
      failure: permission.allow ? undefined : permission.failure,
    }
  }
  const permission = permitTool(question, request)
  return permission.allow
    ? { response: { behavior: 'allow', updatedInput: question.input } }
    : { response: { behavior: 'deny', message: permission.reason } }
}
