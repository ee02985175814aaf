import { z } from 'zod'
import { HttpUrl } from './setting-values.ts'

export const TelegramSettings = z.object({
  ECHELON_TELEGRAM_TOKEN: z
    .string()
    .regex(/^\d+:[\w-]+$/, 'the token from @BotFather, such as 123456:AbC-dEf')
    .optional(),
  ECHELON_TELEGRAM_API: HttpUrl.default('https://api.telegram.org'),
})

export interface Telegram {
  /** The bot's id, which is the start of its token. */
  bot: number
  token: string
  root: string
}

export function telegramOf(settings: z.infer<typeof TelegramSettings>): Telegram | null {
  const { ECHELON_TELEGRAM_TOKEN: token, ECHELON_TELEGRAM_API: root } = settings
  return token ? { bot: Number.parseInt(token), token, root: root.replace(/\/+$/, '') } : null
}
