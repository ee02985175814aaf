// Previews an app that listens on every address, with no sandbox. Its test gives it a network of its own.
import { once } from 'node:events'
import net from 'node:net'
import { networkInterfaces } from 'node:os'
import { logOpener } from '../../server/src/runner/log/writer.ts'
import { preview } from '../../server/src/runner/preview/preview.ts'

if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('This needs a private network')
const { how, options, spool } = JSON.parse(process.argv[2])
const job = { root: '', spool, mark: 'test', control: new AbortController() }
const stopped = await preview(how, options, job, logOpener(spool, undefined)('run', null))
const after = await once(net.connect(5173, '127.0.0.1'), 'connect').catch(({ code }) => code)
console.log(stopped, after)
process.exit()
