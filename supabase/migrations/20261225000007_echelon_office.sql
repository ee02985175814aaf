-- The office: who can be written to, and all that is written. `mail` is its own queue.

create table public.sessions (
  -- An agent's id, `@name` for a terminal, `agent#call` for a call of a run, and `parent/suffix` for a child.
  key text primary key,
  created_at timestamptz not null default clock_timestamp(),
  kind text not null check (kind in ('agent', 'child', 'call', 'terminal')),
  agent_id text,
  name text not null,
  description text not null default '',
  parent text references public.sessions (key) on delete cascade,
  state text not null default 'open' check (state in ('open', 'done', 'failed', 'stopped')),
  -- The call that is reading its mail.
  call_id text unique,
  -- What a child inherits.
  rights jsonb,
  result text
);
create index sessions_terminals on public.sessions (key) where kind = 'terminal' and state = 'open';
create index sessions_parent on public.sessions (parent);

create table public.mail (
  id bigint generated always as identity primary key,
  created_at timestamptz not null default clock_timestamp(),
  ended_at timestamptz,
  kind text not null check (kind in ('message', 'reply', 'task', 'announce')),
  -- Null for mail from outside, such as a script's. `source` then says where it came from.
  sender text,
  source text,
  recipient text not null,
  text text not null,
  state text not null default 'waiting' check (state in ('waiting', 'delivering', 'done', 'failed', 'stopped')),
  answer text,
  key text,
  -- The mail that this one answers, and how many answers came before it.
  answers bigint,
  turn integer not null default 0,
  call_id text,
  errors integer not null default 0,
  -- All that follows from one first mail, or from one call of a run, is a chain, and shares the rest.
  chain text not null,
  hops integer not null,
  budget_tokens bigint not null,
  run_id bigint references public.runs (id),
  job integer,
  message_id bigint references public.messages (id),
  project_id bigint references public.projects (id) on delete set null
);
create unique index mail_key on public.mail (key) where state not in ('failed', 'stopped');
create index mail_open on public.mail (recipient, id) where state in ('waiting', 'delivering');
create index mail_recipient on public.mail (recipient, id);
create index mail_sender on public.mail (sender, id);
create index mail_chain on public.mail (chain);
create index mail_answers on public.mail (answers) where answers is not null;

alter table public.calls add column chain text;
create index calls_chain on public.calls (chain) where chain is not null;

alter table public.sessions enable row level security;
alter table public.mail enable row level security;
revoke all on public.sessions, public.mail from public, anon, authenticated, service_role;
grant select on public.sessions, public.mail to authenticated, service_role;
create policy chairman_reads on public.sessions for select to authenticated using ((select engine.is_chairman()));
create policy chairman_reads on public.mail for select to authenticated using ((select engine.is_chairman()));
