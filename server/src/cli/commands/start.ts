import { loadConfig } from '../../config.ts'
import { createLog } from '../../log.ts'
import { print } from '../terminal/print.ts'

export async function start(): Promise<void> {
  const config = loadConfig()
  const { startServer } = await import('../../main.ts')
  // The listeners stay, so a second signal cannot cut the stop short. One during the start waits for it.
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve)
  })
  const server = await startServer(config, createLog(config.logLevel))

  print(`Echelon listens on ${server.url}`, 'bold')
  print(`Data: ${config.home.root}`)
  if (server.adapter.ready) {
    print(`Agents: ${server.adapter.description}`)
    print('Give an order from another terminal: npx echelon order "Build a to-do list web app"', 'dim')
  } else {
    print(`No agent CLI is ready, so orders stay queued.\n${server.adapter.advice}`, 'yellow')
  }

  await signalled
  await server.stop()
}
