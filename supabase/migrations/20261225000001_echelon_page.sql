-- What the chairman's page shows beyond the conversation.

create table public.agents (
  id text primary key,
  name text not null,
  role text not null,
  rank text not null,
  domains jsonb not null,
  skills jsonb not null
);

-- What a running call is doing, in a few words. It and `tokens` are written every few seconds, never for each token.
alter table public.calls add column activity text;
create index calls_running on public.calls (id) where ended_at is null;

-- What a run delivered or kept, a row for each file.
create table public.diffs (
  run_id bigint not null references public.runs (id),
  path text not null,
  patch text not null,
  truncated boolean not null,
  primary key (run_id, path)
);

-- Not published: a heartbeat is not worth a Realtime message.
create table public.hosts (
  name text primary key,
  seen_at timestamptz
);

-- By the database's clock, because a phone's may be wrong.
create view public.host_status with (security_invoker) as
  select name, seen_at, coalesce(seen_at > now() - interval '75 seconds', false) as online from public.hosts;

-- By the hour, so that a reader can add it up into days of their own time zone.
create view public.costs with (security_invoker) as
  select date_trunc('hour', started_at) as hour, run_id, agent_id, count(*) as calls, sum(tokens)::bigint as tokens,
    sum(cost_usd) as cost_usd, count(*) filter (where cost_usd is null and tokens > 0) as unpriced
  from public.calls group by 1, 2, 3;

alter table public.agents enable row level security;
alter table public.diffs enable row level security;
alter table public.hosts enable row level security;

revoke all on public.agents, public.diffs, public.hosts, public.host_status, public.costs
  from public, anon, authenticated, service_role;
grant select on public.agents, public.diffs, public.hosts, public.host_status, public.costs
  to authenticated, service_role;

create policy chairman_reads on public.agents for select to authenticated using ((select engine.is_chairman()));
create policy chairman_reads on public.diffs for select to authenticated using ((select engine.is_chairman()));
create policy chairman_reads on public.hosts for select to authenticated using ((select engine.is_chairman()));

alter publication supabase_realtime add table public.calls, public.agents;
