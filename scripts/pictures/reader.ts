// A reader's machine: an empty home folder, `echelon` on PATH, and the pinned Claude Code on a scripted model.
import { symlinkSync } from 'node:fs'
import path from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { execa } from 'execa'
import { whichCommandSync } from 'which-command'
import type { Variables } from '../../server/src/domain/environment.ts'
import type { Language } from '../../server/src/domain/runs/run.ts'
import { BIN } from '../../server/src/system/installation.ts'
import { CLIS } from '../drill/clis.ts'
import { sandboxSetting } from '../rig/sandbox-setting.ts'
import { prepareServer, type Server } from '../rig/server.ts'
import { until } from '../rig/until.ts'
import { projectClis } from '../scripted-model/project-clis.ts'
import { scrubbedEnvironment } from '../scrubbed.ts'
import { startStoryModel } from './model.ts'

/** Disposing of it ends every process. The folder stays. */
export interface Reader extends AsyncDisposable {
  home: string
  server: Server
  /** Gives what the line printed, and throws if it fails. `echelon start` replaces the server, and stays up. */
  type(line: string): Promise<string>
}

/** Stands in for the local network, so that nothing listens beyond loopback. */
export const LAN_ADDRESS = '127.0.0.2'

/** A run installs the sample's packages, which can take minutes. */
export const RUN_MS = 900_000

export async function openReader(folder: string, language: Language, more: Variables = {}): Promise<Reader> {
  const scrubbed = scrubbedEnvironment(folder)
  symlinkSync(BIN, path.join(scrubbed.PATH, 'echelon'))
  const clis = await projectClis()
  const model = await startStoryModel(language)
  const server = await prepareServer(folder, {
    ...(await sandboxSetting(scrubbed)),
    ...CLIS.claude.variables(model.url),
    ...more,
    PATH: [clis, scrubbed.PATH].join(path.delimiter),
    ECHELON_HOME: path.join(scrubbed.HOME, '.echelon'),
    ECHELON_COMMAND: '',
    ECHELON_PASS_ENV: 'npm_config_update_notifier,npm_config_audit',
    npm_config_update_notifier: 'false',
    npm_config_audit: 'false',
  })
  let cwd = scrubbed.HOME

  async function start(line: string): Promise<string> {
    await server.stop()
    if (line.endsWith(' --lan')) server.env.ECHELON_LAN = LAN_ADDRESS
    const earlier = server.output().length
    await server.start()
    const printed = (): string => server.output().slice(earlier)
    await until(() => printed().includes('signs in one browser') && printed().includes('PM: '))
    return printed()
  }

  return {
    home: scrubbed.HOME,
    server,
    async type(line) {
      if (/^echelon start( --lan)?$/.test(line)) return start(line)
      if (!line.startsWith('cd ')) return onTerminal(line, cwd, server.env)
      cwd = path.resolve(cwd, line.slice(3).replace(/^~/, scrubbed.HOME))
      return ''
    },
    async [Symbol.asyncDispose]() {
      await server.close()
      await model.close()
    },
  }
}

/** Presses Enter at the first prompt, which approves a plan. */
async function onTerminal(line: string, cwd: string, env: Variables): Promise<string> {
  const program = whichCommandSync('script')
  if (!program) throw new Error('The program "script" is not installed. It is part of util-linux.')
  const terminal = execa(program, ['-qefc', `stty cols 200 rows 50; ${line}`, '/dev/null'], {
    cwd,
    env: { ...env, TERM: 'xterm', PAGER: 'cat' },
    extendEnv: false,
    timeout: RUN_MS,
    reject: false,
  })
  let printed = ''
  const isAsked = (): boolean => printed.includes('Decide later')
  terminal.stdout.setEncoding('utf8').on('data', (text: string) => {
    const wasAsked = isAsked()
    printed += text
    if (isAsked() && !wasAsked) terminal.stdin.write('\r')
  })
  const { failed } = await terminal
  // A status line is written over by whatever follows it.
  const screen = stripVTControlCharacters(printed)
    .replaceAll(/\r+\n/g, '\n')
    .replaceAll(/[^\n]*\r/g, '')
  if (failed) throw new Error(`This failed: ${line}\n${screen}`)
  return screen
}
