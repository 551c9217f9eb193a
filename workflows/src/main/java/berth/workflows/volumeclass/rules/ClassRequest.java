package berth.workflows.volumeclass.rules;

import berth.model.spec.VolumeFields;
import berth.workflows.message.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * A PUT of a class or, without {@code fields}, its DELETE.
 *
 * @param keepSecrets the body had no {@code secrets}
 * @param keepFlags the body had no {@code mountFlags}
 */
public record ClassRequest(@Nullable VolumeFields fields, boolean keepSecrets, boolean keepFlags, Stamp stamp) {}
