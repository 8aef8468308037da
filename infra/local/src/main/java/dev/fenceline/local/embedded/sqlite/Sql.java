package dev.fenceline.local.embedded.sqlite;

import dev.fenceline.formats.value.Faults;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteOpenMode;

/** One connection, with its prepared statements. For one thread at a time. */
final class Sql implements AutoCloseable {
    /** How long to wait for another process, such as {@code keys create}, to finish its write. */
    private static final int BUSY_TIMEOUT_MILLIS = 10_000;

    interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();
    private final List<Runnable> afterCommit = new ArrayList<>();

    Sql(Path file) throws SQLException {
        var config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        // FULL syncs the log at every commit, and fullfsync makes macOS mean it. The writer has a thread for that.
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enableFullSync(true);
        config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        config.setGetGeneratedKeys(false);
        config.setTempStore(SQLiteConfig.TempStore.MEMORY);
        // As a URI, so that a '?' in the path is not read as the start of options.
        connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        // Sets only the driver's flag. The transactions are ours, and it then adds none around each statement.
        connection.unwrap(SQLiteConnection.class).getConnectionConfig().setAutoCommit(false);
    }

    Connection connection() {
        return connection;
    }

    <T> T reading(Work<T> work) throws SQLException {
        return transaction("BEGIN", work);
    }

    <T> T writing(Work<T> work) throws SQLException {
        return transaction("BEGIN IMMEDIATE", work);
    }

    /** For work that begins no transaction, or its own. */
    <T> T running(Work<T> work) throws SQLException {
        try {
            return work.run(this);
        } catch (SQLException e) {
            forgetStatements(e);
            throw e;
        }
    }

    /** Returns the number of rows changed. */
    int update(String text, Object... parameters) throws SQLException {
        return bind(text, parameters).executeUpdate();
    }

    /** Returns the new row's id. */
    long insert(String text, Object... parameters) throws SQLException {
        update(text, parameters);
        return number("SELECT last_insert_rowid()");
    }

    /** Runs the action if and when the transaction under way has been committed. Its failure is fatal. */
    void afterCommit(Runnable action) {
        afterCommit.add(action);
    }

    /** Runs the work with no patience for other processes. */
    <T> T withoutWaiting(Work<T> work) throws SQLException {
        SQLiteConnection sqlite = connection.unwrap(SQLiteConnection.class);
        sqlite.setBusyTimeout(0);
        try {
            return work.run(this);
        } finally {
            sqlite.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        }
    }

    <T> List<T> list(String text, RowMapper<T> mapper, Object... parameters) throws SQLException {
        List<T> found = new ArrayList<>();
        try (ResultSet rows = bind(text, parameters).executeQuery()) {
            while (rows.next()) {
                found.add(mapper.map(rows));
            }
        }
        return found;
    }

    /** For a query that has one row at most. */
    <T> Optional<T> one(String text, RowMapper<T> mapper, Object... parameters) throws SQLException {
        try (ResultSet rows = bind(text, parameters).executeQuery()) {
            return rows.next() ? Optional.of(mapper.map(rows)) : Optional.empty();
        }
    }

    long number(String text, Object... parameters) throws SQLException {
        return one(text, row -> row.getLong(1), parameters).orElse(0L);
    }

    /** Runs any number of statements, and ignores what they return. */
    void script(String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(text);
        }
    }

    private <T> T transaction(String begin, Work<T> work) throws SQLException {
        T result;
        afterCommit.clear();
        try {
            update(begin);
            result = work.run(this);
            update("COMMIT");
        } catch (SQLException | RuntimeException | Error failure) {
            rollBack(failure);
            throw failure;
        }
        try {
            afterCommit.forEach(Runnable::run);
        } catch (RuntimeException | Error failure) {
            // Thrown, it would pass for a rollback, and the work would be done twice.
            Faults.reportAsUncaught(failure);
        }
        afterCommit.clear();
        return result;
    }

    private void rollBack(Throwable failure) {
        forgetStatements(failure);
        try {
            script("ROLLBACK");
        } catch (SQLException alreadyRolledBack) {
            failure.addSuppressed(alreadyRolledBack);
        }
    }

    /** The driver may have finalised the statement that failed. */
    private void forgetStatements(Throwable failure) {
        statements.values().forEach(statement -> closeQuietly(statement, failure));
        statements.clear();
    }

    private static void closeQuietly(PreparedStatement statement, Throwable failure) {
        try {
            statement.close();
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }

    private PreparedStatement bind(String text, Object... parameters) throws SQLException {
        PreparedStatement statement = statements.get(text);
        if (statement == null) {
            statement = connection.prepareStatement(text);
            statements.put(text, statement);
        }
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
