import type { RequestListener } from 'node:http';
import { type Logger, requestIdOf, watchBatchedCalls, watchToolCalls } from '@toolgate/runtime';
import type { Settings } from '../settings.ts';
import { type Observer, whenAnswered } from './observer.ts';

export interface Telemetry {
  /** Each gives the handler back as it is when nothing observes. */
  observePublic(service: string, handler: RequestListener): RequestListener;
  observeInternal(handler: RequestListener): RequestListener;
  close(): Promise<void>;
}

interface TelemetryOptions {
  settings: Settings;
  /** What this process runs: one service, or `all`. */
  role: string;
  isReady: () => Promise<boolean>;
  logger: Logger;
}

function logEverything(logger: Logger): Observer {
  return {
    request: ({ isInternal: _internal, traceparent: _caller, ...request }) => logger.debug(request, 'answered'),
    toolCall: (call) => logger.debug({ service: 'core-data', ...call }, 'called a tool'),
    close: async () => {},
  };
}

/** What is not switched on is not even loaded. */
async function openObservers({ settings, role, isReady, logger }: TelemetryOptions): Promise<Observer[]> {
  const observers = logger.isLevelEnabled('debug') ? [logEverything(logger)] : [];
  if (settings.METRICS_PORT !== undefined) {
    const { serveMetrics } = await import('./metrics.ts');
    observers.push(await serveMetrics({ host: settings.INTERNAL_HOST, port: settings.METRICS_PORT }, role, isReady));
  }
  if (settings.OTEL_EXPORTER_OTLP_ENDPOINT ?? settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) {
    const { exportTraces } = await import('./traces.ts');
    observers.push(exportTraces(role, settings.OTEL_TRACES_SAMPLER_ARG, logger));
  }
  return observers;
}

export async function openTelemetry(options: TelemetryOptions): Promise<Telemetry> {
  const observers = await openObservers(options);
  for (const observer of observers) {
    watchToolCalls((call) => observer.toolCall(call));
    watchBatchedCalls((call) => observer.request({ ...call, isInternal: true, service: 'core-data', method: 'POST' }));
  }

  function observe(service: string, isInternal: boolean, handler: RequestListener): RequestListener {
    if (observers.length === 0) return handler;
    return (request, response) => {
      if (!isInternal) requestIdOf(response);
      whenAnswered(request, response, { service, isInternal }, (answered) => {
        for (const observer of observers) observer.request(answered);
      });
      handler(request, response);
    };
  }

  return {
    observePublic: (service, handler) => observe(service, false, handler),
    observeInternal: (handler) => observe('core-data', true, handler),
    async close() {
      await Promise.all(observers.map((observer) => observer.close()));
    },
  };
}
