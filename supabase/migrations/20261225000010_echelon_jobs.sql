-- Recurring orders and mail, and the office as the page lists it.

create table public.schedules (
  id bigint generated always as identity primary key,
  created_at timestamptz not null default clock_timestamp(),
  cron text not null check (char_length(cron) <= 200),
  time_zone text not null check (char_length(time_zone) <= 100),
  -- The row of `messages` that each firing makes.
  msg_type text not null default 'user_message' check (msg_type in ('user_message', 'mail')),
  agent_id text not null default 'ceo',
  content text not null check (octet_length(content) <= 200000),
  payload jsonb not null default '{}' check (jsonb_typeof(payload) = 'object'),
  -- Null while it is paused.
  due_at timestamptz,
  fired_at timestamptz,
  message_id bigint references public.messages (id),
  -- The times that it has passed since then, because that firing was still open.
  skipped integer not null default 0
);

-- A chain of mail, with its first mail and all that it has cost.
create view public.mail_threads with (security_invoker) as
  select sums.*, first.created_at, first.sender, first.source, first.recipient, first.run_id,
    left(first.text, 200) as preview,
    (select coalesce(sum(tokens), 0)::bigint from public.calls where chain = sums.chain) as tokens,
    (select sum(cost_usd) from public.calls where chain = sums.chain) as cost_usd
  from (
    select chain, min(id) as first_id, max(id) as last_id, max(ended_at) as ended_at, count(*) as mails,
      count(*) filter (where state = 'waiting') as waiting,
      count(*) filter (where state = 'delivering') as delivering,
      count(*) filter (where state = 'failed') as failed,
      count(*) filter (where state = 'stopped') as stopped
    from public.mail group by chain
  ) as sums join public.mail as first on first.id = first_id;

create view public.session_list with (security_invoker) as
  select key, created_at, kind, agent_id, name, parent, state, call_id is not null as busy,
    (select count(*) from public.sessions as child where child.parent = sessions.key) as children,
    (select count(*) from public.mail where recipient = sessions.key and state = 'waiting') as waiting
  from public.sessions;

alter table public.schedules enable row level security;
revoke all on public.schedules, public.mail_threads, public.session_list from public, anon, authenticated, service_role;
grant select on public.schedules, public.mail_threads, public.session_list to authenticated, service_role;
grant insert, update, delete on public.schedules to service_role;
create policy chairman_reads on public.schedules for select to authenticated using ((select engine.is_chairman()));
