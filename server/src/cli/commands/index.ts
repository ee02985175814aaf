// Every command, under its heading and in the order of `--help`. A subcommand comes after its parent.
import type { Command } from '../command.ts'
import type { Wiring } from '../wiring.ts'

interface CommandFile {
  declare(command: Command, wiring: Wiring): void
  /** Makes it the subcommand that runs when none is named. */
  isDefault?: boolean
}

type Load = () => Promise<CommandFile>

/** By heading, and then by name. */
export type Commands = Record<string, Record<string, Load>>

/** A command that only holds subcommands. */
function group(description: string): Load {
  return async () => ({ declare: (command) => command.description(description) })
}

export const COMMANDS: Commands = {
  'Company:': {
    start: () => import('./start.ts'),
    login: () => import('./login.ts'),
    doctor: () => import('./doctor.ts'),
    eval: () => import('./eval.ts'),
    env: () => import('./env.ts'),
    devices: () => import('./devices/index.ts'),
    'devices revoke': () => import('./devices/revoke.ts'),
    telegram: group('Run the company from Telegram'),
    'telegram status': () => import('./telegram/status.ts'),
    'telegram pair': () => import('./telegram/pair.ts'),
    'telegram unpair': () => import('./telegram/unpair.ts'),
    agents: group('List, hire, edit and retire the staff'),
    'agents list': () => import('./agents/list.ts'),
    'agents show': () => import('./agents/show.ts'),
    'agents hire': () => import('./agents/hire.ts'),
    'agents edit': () => import('./agents/edit.ts'),
    'agents history': () => import('./agents/history.ts'),
    'agents restore': () => import('./agents/restore.ts'),
    'agents retire': () => import('./agents/retire.ts'),
    'agents export': () => import('./agents/export.ts'),
    'agents import': () => import('./agents/import.ts'),
    tools: group('Give agents the tools of your own MCP servers'),
    'tools list': () => import('./tools/list.ts'),
    'tools add': () => import('./tools/add.ts'),
    'tools set': () => import('./tools/set.ts'),
    'tools remove': () => import('./tools/remove.ts'),
    project: group('Register repositories and change their settings'),
    'project add': () => import('./project/add.ts'),
    'project list': () => import('./project/list.ts'),
    'project show': () => import('./project/show.ts'),
    'project set': () => import('./project/set.ts'),
    'project phase': () => import('./project/phase.ts'),
    'project remove': () => import('./project/remove.ts'),
    setup: () => import('./setup.ts'),
    web: group("The chairman's page"),
    'web export': () => import('./web/export.ts'),
    hosts: () => import('./hosts/index.ts'),
    'hosts forget': () => import('./hosts/forget.ts'),
    memory: () => import('./memory/index.ts'),
    'memory add': () => import('./memory/add.ts'),
    'memory withdraw': () => import('./memory/withdraw.ts'),
    costs: () => import('./costs.ts'),
    backup: () => import('./backup.ts'),
    restore: () => import('./restore.ts'),
  },
  'Orders:': {
    council: () => import('./council.ts'),
    order: () => import('./order.ts'),
    follow: () => import('./follow.ts'),
    reply: () => import('./reply.ts'),
    implement: () => import('./implement.ts'),
    unsent: () => import('./unsent/index.ts'),
    'unsent withdraw': () => import('./unsent/withdraw.ts'),
    status: () => import('./status.ts'),
    show: () => import('./show.ts'),
    search: () => import('./search.ts'),
    logs: () => import('./logs.ts'),
  },
  'Changes:': {
    changes: () => import('./changes.ts'),
    diff: () => import('./diff.ts'),
    try: () => import('./try.ts'),
    accept: () => import('./accept.ts'),
    discard: () => import('./discard.ts'),
    undo: () => import('./undo.ts'),
    rework: () => import('./rework.ts'),
    pr: () => import('./pr.ts'),
  },
  'Decisions:': {
    approve: () => import('./approve.ts'),
    revise: () => import('./revise.ts'),
    reject: () => import('./reject.ts'),
    permissions: () => import('./permissions/index.ts'),
    'permissions forget': () => import('./permissions/forget.ts'),
    scram: () => import('./scram.ts'),
    lift: () => import('./lift.ts'),
    pause: () => import('./pause.ts'),
    resume: () => import('./resume.ts'),
    cancel: () => import('./cancel.ts'),
    retry: () => import('./retry.ts'),
  },
  'Office:': {
    send: () => import('./send.ts'),
    schedule: group('Keep recurring orders and mail'),
    'schedule add': () => import('./schedule/add.ts'),
    'schedule list': () => import('./schedule/list.ts'),
    'schedule remove': () => import('./schedule/remove.ts'),
    'schedule pause': () => import('./schedule/pause.ts'),
    'schedule resume': () => import('./schedule/resume.ts'),
    service: group('Keep the server up with launchd or systemd'),
    'service install': () => import('./service/install.ts'),
    'service uninstall': () => import('./service/uninstall.ts'),
    'service status': () => import('./service/status.ts'),
    session: group('Keep interactive agents in tmux, one for each project'),
    'session add': () => import('./session/add.ts'),
    'session import': () => import('./session/import.ts'),
    'session start': () => import('./session/start.ts'),
    'session stop': () => import('./session/stop.ts'),
    'session list': () => import('./session/list.ts'),
    'session attach': () => import('./session/attach.ts'),
    'session prompt': () => import('./session/prompt.ts'),
    'session health': () => import('./session/health.ts'),
    'session template': () => import('./session/template.ts'),
    'session remove': () => import('./session/remove.ts'),
    mcp: () => import('./mcp.ts'),
    kanban: () => import('./kanban.ts'),
  },
}
