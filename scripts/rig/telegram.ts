// A fake of Telegram's Bot API on loopback, with its limits. Its methods and fields are type-checked against the API's types.
import { EventEmitter, once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import type { ApiMethods, InlineKeyboardButton, Message, Update } from 'grammy/types'
import { imageTypeOf } from '../../server/src/domain/company/attachment.ts'

export const BOT_TOKEN = '4242:token-of-the-fake-bot'

type Method =
  | 'getMe'
  | 'getUpdates'
  | 'getFile'
  | 'sendMessage'
  | 'sendDocument'
  | 'sendPhoto'
  | 'editMessageText'
  | 'editMessageReplyMarkup'
  | 'answerCallbackQuery'
type Methods = {
  [Name in Method]: (
    given: NonNullable<Parameters<ApiMethods[Name]>[0]>,
    upload: Upload,
  ) => Promise<Partial<ReturnType<ApiMethods[Name]>>>
}

interface Upload {
  name: string
  bytes: Buffer
}

interface ChatPost {
  id: number
  chat: number
  text: string
  buttons: InlineKeyboardButton.CallbackButton[]
  document?: Upload
  photo?: Upload
  edits: number
}

export interface FakeTelegram {
  root: string
  posts: ChatPost[]
  /** The answers to presses. */
  toasts: string[]
  /** When each method was called. */
  calls: { method: string; at: number }[]
  /** Each is used up by the next call of its method. */
  faults: { method: Method; fault: 429 | 'drop'; seconds?: number }[]
  write(account: number, message: Partial<Message>): Update
  press(account: number, post: ChatPost, data: string): void
  /** Gives an update again, though it was confirmed. */
  repeat(update: Update): void
  /** Gives the file's id. */
  addFile(content: string): string
  /** Every update is confirmed. */
  isDrained(): boolean
  close(): void
}

class Refusal extends Error {}

function parseForm(body: Buffer, boundary: string): [Record<string, string>, Upload] {
  const fields: Record<string, string> = {}
  let upload = { name: '', bytes: Buffer.alloc(0) }
  for (const part of body.toString('latin1').split(`--${boundary}`)) {
    const [, head = '', content = ''] = /^\r\n(.*?)\r\n\r\n(.*)\r\n$/s.exec(part) ?? []
    const name = /filename="?([^"\r]+)/.exec(head)?.[1]
    if (name) upload = { name, bytes: Buffer.from(content, 'latin1') }
    else fields[/name="(\w+)"/.exec(head)?.[1] ?? ''] = content
  }
  return [fields, upload]
}

export async function startTelegram(): Promise<FakeTelegram> {
  const news = new EventEmitter()
  const files = new Map<string, string>()
  const repeats: Update[] = []
  let waiting: Update[] = []
  let serial = 1000

  function checked(text: string, markup: unknown): Pick<ChatPost, 'text' | 'buttons'> {
    const buttons = (
      (markup as { inline_keyboard?: ChatPost['buttons'][] } | undefined)?.inline_keyboard ?? []
    ).flat()
    if (!text.trim()) throw new Refusal('message text is empty')
    if (text.length > 4096) throw new Refusal('message is too long')
    if (buttons.some(({ callback_data }) => Buffer.byteLength(callback_data) > 64))
      throw new Refusal('BUTTON_DATA_INVALID')
    return { text, buttons }
  }

  function add(chat: number | string, post: Omit<ChatPost, 'id' | 'chat' | 'edits'>): { message_id: number } {
    fake.posts.push({ ...post, id: ++serial, chat: Number(chat), edits: 0 })
    return { message_id: serial }
  }

  function edit(id: number | undefined, text: string | undefined, markup: unknown): true {
    const post = fake.posts.find((each) => each.id === id)
    if (!post) throw new Refusal('message to edit not found')
    const next = checked(text ?? post.text, markup)
    if (JSON.stringify(next) === JSON.stringify({ text: post.text, buttons: post.buttons }))
      throw new Refusal('message is not modified')
    Object.assign(post, next, { edits: post.edits + 1 })
    return true
  }

  const methods: Methods = {
    getMe: async () => ({ id: 4242, is_bot: true, username: 'fake_bot' }),
    async getUpdates({ offset = 0, timeout = 0 }) {
      waiting = waiting.filter(({ update_id }) => update_id >= offset)
      if (waiting.length + repeats.length === 0 && timeout > 0)
        await once(news, 'update', { signal: AbortSignal.timeout(timeout * 1000) }).catch(() => {})
      return [...repeats.splice(0), ...waiting]
    },
    getFile: async ({ file_id }) => ({ file_id, file_path: `documents/${file_id}` }),
    async sendMessage({ chat_id, text, reply_markup, parse_mode }) {
      if (parse_mode) throw new Refusal("can't parse entities")
      return add(chat_id, checked(text, reply_markup))
    },
    sendDocument: async ({ chat_id }, document) => add(chat_id, { text: '', buttons: [], document }),
    async sendPhoto({ chat_id }, photo) {
      if (!imageTypeOf(photo.bytes)) throw new Refusal('IMAGE_PROCESS_FAILED')
      return add(chat_id, { text: '', buttons: [], photo })
    },
    editMessageText: async ({ message_id, text, reply_markup }) => edit(message_id, text, reply_markup),
    editMessageReplyMarkup: async ({ message_id, reply_markup }) => edit(message_id, undefined, reply_markup),
    answerCallbackQuery: async ({ text = '' }) => fake.toasts.push(text) > 0 || true,
  }

  async function serve(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const refuse = (error_code: number, description: string, more = {}): void =>
      void response.writeHead(error_code).end(JSON.stringify({ ok: false, error_code, description, ...more }))
    const [, isFile, token, method = ''] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(request.url ?? '') ?? []
    const body = await buffer(request)
    if (token !== BOT_TOKEN) return refuse(401, 'Unauthorized')
    if (isFile) return void response.end(files.get(method.replace('documents/', '')))
    fake.calls.push({ method, at: Date.now() })
    const index = fake.faults.findIndex((each) => each.method === method)
    const { fault, seconds = 2 } = (index < 0 ? undefined : fake.faults.splice(index, 1)[0]) ?? {}
    if (fault === 'drop') return void response.destroy()
    if (fault)
      return refuse(429, `Too Many Requests: retry after ${seconds}`, {
        parameters: { retry_after: seconds },
      })
    const boundary = /boundary=(.+)/.exec(request.headers['content-type'] ?? '')?.[1]
    const [given, upload] = boundary
      ? parseForm(body, boundary)
      : [JSON.parse(body.toString() || '{}') as unknown]
    await methods[method as Method](given as never, upload as Upload).then(
      (result) => response.end(JSON.stringify({ ok: true, result })),
      (error: Error) => refuse(error instanceof Refusal ? 400 : 500, `Bad Request: ${error.message}`),
    )
  }

  const server = http.createServer(
    (request, response) => void serve(request, response).catch(() => response.destroy()),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')

  function arrive(update: Omit<Update, 'update_id'>): Update {
    const whole = { ...update, update_id: ++serial }
    waiting.push(whole)
    news.emit('update')
    return whole
  }
  const person = (id: number): { id: number; is_bot: false; first_name: string } => ({
    id,
    is_bot: false,
    first_name: `Account ${id}`,
  })
  const chatOf = (id: number): Message['chat'] & { type: 'private' } => ({
    id,
    type: 'private',
    first_name: '',
  })

  const fake: FakeTelegram = {
    root: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    posts: [],
    toasts: [],
    calls: [],
    faults: [],
    write: (account, message) =>
      arrive({
        message: {
          message_id: ++serial,
          date: 1,
          from: person(account),
          chat: chatOf(account),
          ...message,
        } as Update['message'],
      }),
    press: (account, { id, chat }, data) =>
      void arrive({
        callback_query: {
          id: `${++serial}`,
          from: person(account),
          chat_instance: '1',
          data,
          message: { message_id: id, date: 1, chat: chatOf(chat) },
        },
      }),
    repeat(update) {
      repeats.push(update)
      news.emit('update')
    },
    addFile: (content) => files.set(`file${++serial}`, content) && `file${serial}`,
    isDrained: () => waiting.length + repeats.length === 0,
    close() {
      news.emit('update')
      server.close().closeAllConnections()
    },
  }
  return fake
}
