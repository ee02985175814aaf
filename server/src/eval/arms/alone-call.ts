// What the worker alone is told and given.
import { randomUUID } from 'node:crypto'
import path from 'node:path'
import type { Conversation } from '../../adapters/contract.ts'
import { replySchema, type TaskSpec, withoutFields } from '../../domain/runs/replies.ts'
import { bullets, headed, quote } from '../../prompts/parts/layout.ts'
import type { CallSpec } from '../../runner/contract.ts'
import { agentOf, readPresets, requireAgent } from '../../staff/agents.ts'
import { PRESETS } from '../../system/installation.ts'
import { cachesOf, cacheVariables } from '../../workspace/caches.ts'
import { mirrorFolder } from '../../workspace/mirror/mirror.ts'
import { workingFolder } from '../../workspace/worktree/working-folder.ts'
import { sealed } from '../context.ts'
import { asProject } from '../source.ts'
import { pinnedAt } from '../start.ts'
import type { Assignment } from './contract.ts'
import { trialAdapter } from './settings.ts'

const WORKER = 'generalist-dev'

export type CallFor = (conversation: Conversation, tokens: number) => CallSpec

export async function aloneCall(assignment: Assignment, root: string): Promise<CallFor> {
  const { context, config, start, text } = assignment
  const { checks } = context.record.terms
  const project = asProject(context.source, start.checkout)
  const agent = agentOf(requireAgent(readPresets(), WORKER), path.join(PRESETS, WORKER))
  const versions = await pinnedAt(context, start.commit, config.home.root)
  const readable = [path.join(mirrorFolder(config.home, project), 'objects'), ...versions.readable]
  const task: TaskSpec = {
    id: 'order',
    title: 'The order',
    brief: text,
    size: 'M',
    needs: [],
    checks,
    criteria: [],
  }
  return (conversation, tokens) => ({
    type: 'call',
    adapter: trialAdapter(context, context.models.worker),
    request: {
      id: randomUUID(),
      kind: 'work',
      agent: { id: agent.id, rank: agent.rank, folder: agent.folder },
      instructions: agent.instructions,
      prompt: promptOf(text, checks),
      schema: withoutFields(replySchema('work'), ['commit_message', 'actions', 'include', 'keep']),
      tools: 'write',
      task,
      cwd: workingFolder(root, project),
      root,
      env: { ...cacheVariables(cachesOf(root)), ...versions.env, ECHELON_CHECKOUT: start.checkout },
      confinement: sealed(context, readable),
      commandMs: config.timeouts.checkMs,
      conversation,
    },
    limits: { tokens, meters: [], silenceMs: config.timeouts.silenceMs, totalMs: config.timeouts.callMs },
  })
}

function promptOf(order: string, checks: string[]): string {
  return [
    '# Carry out this order alone',
    headed('The order', quote(order, order.length)),
    headed("The project's checks", quote(checks.map((command) => `$ ${command}`).join('\n'))),
    headed(
      'What to do',
      'Nobody plans this for you or reviews it. Read the code and any instructions that the repository has for contributors, then make the change in full, with its tests.',
      bullets(
        'Work only inside your working folder. If it holds changes already, they are yours from an interrupted attempt.',
        'Do not commit, or switch branches. The files that git does not ignore are your result.',
        'Run the checks before you reply. Make them pass by making the code right, and not by deleting, skipping or loosening a test.',
        'Never push, deploy, publish, pay or send anything.',
      ),
    ),
    headed(
      'Your reply',
      bullets(
        '`accept`: true only if the order is carried out in full. Otherwise false.',
        '`summary`: in a few sentences, what now works and what you ran to see it, or why it is not done.',
      ),
    ),
  ].join('\n\n')
}
