// Starts the app on $PORT, reads its pages and stops it.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'

const app = spawn(process.execPath, ['src/server.js'], { stdio: ['ignore', 'pipe', 'inherit'] })
try {
  await Promise.race([once(app.stdout, 'data'), once(app, 'exit')])
  for (const [path, status, text] of [
    ['/', 200, 'href="/titles/last-signal"'],
    ['/titles/last-signal', 200, '<h1>마지막 신호</h1>'],
    ['/style.css', 200, '.poster'],
    ['/titles/none', 404, '찾을 수 없습니다'],
  ]) {
    const response = await fetch(`http://127.0.0.1:${process.env.PORT ?? 3000}${path}`)
    assert.equal(response.status, status, path)
    assert.ok((await response.text()).includes(text), `${path}: ${text}`)
    console.log(`${status} ${path}`)
  }
} finally {
  app.kill()
}
