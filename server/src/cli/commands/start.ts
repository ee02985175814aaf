import { loadConfig } from '../../config.ts'
import { createLog } from '../../log.ts'
import { startServer } from '../../main.ts'

export async function start(): Promise<void> {
  const config = loadConfig()
  // The listeners stay, so a second signal cannot cut the stop short. One during the start waits for it.
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve)
  })
  const server = await startServer(config, createLog(config.logLevel))
  console.log(`Echelon listens on ${server.url}`)
  console.log(server.adapter.ready ? server.adapter.description : server.adapter.advice)
  await signalled
  await server.stop()
  process.exit(0)
}
