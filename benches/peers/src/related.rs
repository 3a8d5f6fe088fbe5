//! TiGER and ThreeBears.

use smaug_t::related::single_use::{SingleUseEncapsulationKey, SingleUseKey, SingleUseSet};
use smaug_t::related::threebears::{
    BabyBear, BabyBearEphem, MamaBear, MamaBearEphem, PapaBear, PapaBearEphem,
};
use smaug_t::related::tiger::{Tiger128, Tiger192, Tiger256};
use smaug_t::{DecapsulationKey, ParameterSet, params::Bytes};

use crate::inputs::{CheapRng, ROTATION, pool};
use crate::ours::{one_shot, prepared};
use crate::timer::{Cases, DECAPS, ENCAPS, KEYGEN};

pub fn add(cases: &mut Cases) {
    single_use::<Tiger128>(cases, "tiger", 1);
    single_use::<Tiger192>(cases, "tiger", 3);
    single_use::<Tiger256>(cases, "tiger", 5);
    bears::<BabyBear, BabyBearEphem>(cases, 1);
    bears::<MamaBear, MamaBearEphem>(cases, 3);
    bears::<PapaBear, PapaBearEphem>(cases, 5);
}

fn bears<S: ParameterSet<Seed = [u8; 40]>, Ephem: SingleUseSet>(cases: &mut Cases, level: u8) {
    one_shot::<S>(cases, "threebears", level, ROTATION);
    prepared::<S>(cases, "threebears", level);
    single_use::<Ephem>(cases, "threebears ephem", level);

    // The author's decapsulation starts from the 40-byte key, and derives the public key again.
    let Some(mut row) = cases.row("threebears from seed", level) else { return };
    let pairs = pool(ROTATION, |_| {
        let seed = CheapRng::array();
        let key = DecapsulationKey::<S>::from_seed(&seed);
        (seed, key.encapsulation_key().encapsulate_with_rng(&mut CheapRng).0)
    });
    row.add(DECAPS, move |i| {
        let (seed, ct) = &pairs[i % ROTATION];
        DecapsulationKey::from_seed(seed).decapsulate(ct)
    });
}

fn single_use<S: SingleUseSet>(cases: &mut Cases, name: &str, level: u8) {
    /// Decapsulation uses keys up. So few turns have to restock that the median leaves them out.
    const STOCK: usize = 256 * ROTATION;

    let Some(mut row) = cases.row(name, level) else { return };
    let inputs = pool(ROTATION, |i| {
        let mut seed = S::Seed::zeros();
        seed.as_mut().fill(i as u8);
        let ek = SingleUseKey::<S>::from_seed(&seed).encapsulation_key();
        (seed, ek.encapsulate_with_rng(&mut CheapRng).0, ek)
    });
    row.add(KEYGEN, |_| SingleUseKey::<S>::generate_from_rng(&mut CheapRng));
    row.add(ENCAPS, move |i| {
        let ek = SingleUseEncapsulationKey::<S>::from_bytes(inputs[i % ROTATION].2.as_bytes());
        ek.as_ref().unwrap().encapsulate_with_rng(&mut CheapRng)
    });
    let mut stock = Vec::new();
    row.add(DECAPS, move |_| {
        if stock.is_empty() {
            let inputs = inputs.iter().cycle().take(STOCK);
            stock.extend(inputs.map(|(seed, ct, _)| (SingleUseKey::<S>::from_seed(seed), ct)));
        }
        stock.pop().map(|(key, ct)| key.decapsulate(ct))
    });
}
