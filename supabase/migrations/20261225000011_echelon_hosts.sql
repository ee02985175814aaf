-- Several servers on one database. Each run and each project is on one host at a time.

alter table public.hosts
  add column joined_at timestamptz not null default clock_timestamp(),
  -- Tells two data folders that were given the same name apart.
  add column folder_id text,
  add column slots integer not null default 0,
  add column tools jsonb not null default '[]',
  -- It has a model to call.
  add column ready boolean not null default true,
  -- After this much silence, others may take over its work.
  add column lease_seconds integer not null default 120,
  add column stopped boolean not null default false;

alter table public.runs add column host text references public.hosts on delete set null;

-- The host that has been there longest, of those that are up. It does what belongs to no project.
create function engine.senior_host() returns text
language sql stable security definer set search_path = '' as $$
  select name from public.hosts
  order by not stopped and ready and seen_at > now() - make_interval(secs => lease_seconds) desc, joined_at limit 1
$$;

alter table public.projects
  add column host text default engine.senior_host() references public.hosts on delete set null,
  -- Where its history is kept for the other hosts.
  add column remote text check (remote !~ '^-'),
  -- The commit that the next run builds on.
  add column tip text,
  -- While another host stands in: the `host`, `path` and `managed` that it goes back to.
  add column home jsonb;
drop index public.projects_path;
create unique index projects_path on public.projects (coalesce(host, ''), path);

-- The host whose call is reading its mail.
alter table public.sessions add column host text;

create or replace view public.host_status with (security_invoker) as
  select name, seen_at,
    coalesce(not stopped and seen_at > now() - make_interval(secs => least(lease_seconds, 75)), false) as online,
    slots, tools, ready,
    (select count(*) from public.runs where host = hosts.name and status in ('queued', 'active')) as runs,
    lease_seconds,
    extract(epoch from now() - coalesce(seen_at, joined_at))::double precision as silent_seconds
  from public.hosts;

create function engine.nudge_hosts() returns trigger
language plpgsql security definer set search_path = '' as $$
begin
  if (select count(*) from public.hosts) > 1 then
    perform pg_notify('echelon_hosts', '');
  end if;
  return null;
end
$$;

create trigger nudge after update of halted on public.company for each row execute function engine.nudge_hosts();
create trigger nudge after insert or update of state on public.mail for each row execute function engine.nudge_hosts();
create trigger nudge after insert or update of stopped on public.hosts for each row execute function engine.nudge_hosts();

revoke all on function engine.senior_host(), engine.nudge_hosts() from public;
grant execute on function engine.senior_host() to service_role;
grant delete on public.hosts to service_role;
