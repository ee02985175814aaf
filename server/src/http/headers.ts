import type { Config } from '../config.ts'

/** Sent with every response. The page may load only its own files, and talk only to its Supabase. */
export function securityHeaders({ hosted }: Pick<Config, 'hosted'>): Record<string, string> {
  const supabase = hosted ? [new URL(hosted.url).origin] : []
  const sockets = supabase.map((origin) => origin.replace(/^http/, 'ws'))
  const policy = [
    "default-src 'none'",
    ...['script', 'style', 'font', 'manifest', 'worker'].map((kind) => `${kind}-src 'self'`),
    "img-src 'self' data:",
    ["connect-src 'self'", ...supabase, ...sockets].join(' '),
    ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
  ]
  return {
    'content-security-policy': policy.join('; '),
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'permissions-policy': 'camera=(), geolocation=(), microphone=(), payment=()',
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
  }
}
