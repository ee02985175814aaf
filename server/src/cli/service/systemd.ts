import path from 'node:path'
import { demand, type Launch, type Service, succeeds } from './contract.ts'

export function systemdService(id: string, configFolder: string): Service {
  const name = `echelon-${id}.service`
  const systemctl = (...args: string[]): Promise<void> => demand('systemctl', '--user', ...args)
  return {
    name,
    file: path.join(configFolder, 'systemd/user', name),
    advice:
      'It runs while you are logged in. To have it start at boot and outlast a logout: loginctl enable-linger',
    describe: unit,
    async load() {
      await systemctl('daemon-reload')
      await systemctl('enable', name)
      await systemctl('restart', name)
    },
    unload: () => systemctl('disable', '--now', name),
    isLoaded: () => succeeds('systemctl', '--user', 'is-active', '--quiet', name),
  }
}

/** Every setting expands specifiers. Only some take quotes. */
const literal = (text: string): string => text.replaceAll('%', '%%')
const quoted = (text: string): string => `"${literal(text).replace(/["\\]/g, '\\$&')}"`

function unit({ command, folder, env, log }: Launch): string {
  // systemd refuses a program whose own path holds a quote or a backslash.
  const words = /["'\\]/.test(command[0] ?? '') ? ['/usr/bin/env', ...command] : command
  const variables = Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  return `# Written by "echelon service install", which overwrites it.
[Unit]
Description=Echelon
StartLimitIntervalSec=0

[Service]
# The colon keeps a $ from being expanded.
ExecStart=:${words.map(quoted).join(' ')}
WorkingDirectory=${literal(folder).replace(/[\s\\]$/, '$&/')}
${variables.join('\n')}
StandardOutput=append:${literal(log)}
StandardError=inherit
Restart=always
RestartSec=5
# Calls in progress and tmux sessions outlive a restart, and one that runs out of memory leaves the server up.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
`
}
