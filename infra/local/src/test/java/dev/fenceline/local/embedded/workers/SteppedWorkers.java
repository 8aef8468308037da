package dev.fenceline.local.embedded.workers;

import dev.fenceline.local.embedded.sqlite.SqliteStore;
import dev.fenceline.service.Service;
import dev.fenceline.service.delivery.WebhookClient;
import dev.fenceline.service.port.ServiceClock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The server's workers and senders with no threads. The caller gives each its turns, when its thread would be awake. */
public final class SteppedWorkers {
    private record Sleep(long fromMillis, long millis) {}

    private final List<Runnable> sends = new ArrayList<>();
    private final Map<String, Sleep> sleeps = new HashMap<>();
    private final Workers workers;
    private final ServiceClock clock;

    public SteppedWorkers(SqliteStore store, Service service, WebhookClient client) {
        clock = store.backend().clock();
        workers = new Workers(
                store, service, client, new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>()) {
                    @Override
                    public void execute(Runnable send) {
                        sends.add(send);
                    }
                });
    }

    public List<String> names() {
        return workers.all().stream().map(Worker::name).toList();
    }

    /** Returns false if the worker is asleep. */
    public boolean turn(String name) {
        Worker worker = workers.all().get(names().indexOf(name));
        Sleep sleep = sleeps.get(name);
        boolean isAwake =
                worker.takeWakeUp() || sleep == null || Math.abs(clock.nowMillis() - sleep.fromMillis) >= sleep.millis;
        if (isAwake) {
            sleeps.put(name, new Sleep(clock.nowMillis(), worker.step().run()));
        }
        return isAwake;
    }

    /** Carries out any one of the sends that have been started. Returns false if there is none. */
    public boolean send(Random random) {
        if (sends.isEmpty()) {
            return false;
        }
        sends.remove(random.nextInt(sends.size())).run();
        return true;
    }

    /** What the server must never do. */
    public void trimWithoutSavingAssets() {
        workers.consumer(Workers.Stage.EVALUATE).trim(() -> {});
    }
}
