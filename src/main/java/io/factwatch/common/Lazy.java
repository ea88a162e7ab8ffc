package io.factwatch.common;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is worked out once, when first asked for. A failure is thrown to every caller. */
public final class Lazy<T> implements Supplier<T> {
    private final Supplier<T> work;
    private @Nullable T value;
    private @Nullable FactwatchException failure;

    public Lazy(Supplier<T> work) {
        this.work = work;
    }

    @Override
    public synchronized T get() {
        if (value == null && failure == null) {
            try {
                value = work.get();
            } catch (Exception e) {
                failure = e instanceof FactwatchException own ? own : new FactwatchException(Errors.describe(e), e);
            }
        }
        if (value == null) {
            throw Objects.requireNonNull(failure);
        }
        return value;
    }
}
